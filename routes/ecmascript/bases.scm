; What the JavaScript and TypeScript grammars share. A class expression goes by what holds it.
(variable_declarator name: (identifier) @name value: (class) @type)
(assignment_expression left: (member_expression property: (_) @name) right: (class) @type)
(class_declaration name: (_) @name) @type
(class name: (_)? @name) @type

(variable_declarator name: (identifier) @name value: [(identifier) (member_expression)] @base) @alias
