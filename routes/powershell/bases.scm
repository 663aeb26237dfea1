(class_statement . (simple_name) @name (simple_name) @base) @type
