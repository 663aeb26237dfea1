(class name: (_) @name superclass: (superclass [(constant) (scope_resolution)] @base)) @type
