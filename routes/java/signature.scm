((program) @language (#set! example "boolean log") (#set! constructors "named") (#set! relatives "ask"))

(class_declaration name: (_) @class.name) @class
(interface_declaration name: (_) @class.name) @class
(enum_declaration name: (_) @class.name) @class
(record_declaration name: (_) @class.name) @class
(object_creation_expression (class_body) @class)
(method_declaration name: (_) @name parameters: (_) @parameters) @function @scope
(constructor_declaration name: (_) @name parameters: (_) @parameters) @function
(record_declaration name: (_) @name parameters: (_) @parameters) @function
(method_declaration
  (modifiers [(marker_annotation name: (_) @_name) (annotation name: (_) @_name)])
  name: (_) @function.called-elsewhere
  (#not-match? @_name "^(Override|Deprecated|SuppressWarnings|SafeVarargs|Nullable|N(on|ot)[Nn]ull)$")
  (#set! cause "a framework may call it for its annotation"))
((method_declaration name: (_) @function.fixed) (#eq? @function.fixed "main") (#set! cause "it starts the program"))

(formal_parameters "," @comma)
(formal_parameter name: (_) @parameter.name)
(spread_parameter (variable_declarator name: (_) @parameter.name)) @parameter.rest
(record_declaration parameters: (_ (formal_parameter) @parameter.field))
(method_invocation name: (_) @label)

(method_invocation name: (_) @callee arguments: (_) @arguments) @call
(object_creation_expression arguments: (_) @arguments) @construction
(explicit_constructor_invocation arguments: (_) @arguments) @construction
(enum_constant arguments: (_) @arguments) @construction
(enum_constant name: (_) @construction !arguments)
(argument_list "," @comma)

[(line_comment) (block_comment)] @comment
[(method_invocation) (object_creation_expression) (assignment_expression) (update_expression)] @effect
[(lambda_expression) (method_reference)] @deferred
[(string_literal) (decimal_integer_literal) (decimal_floating_point_literal) (character_literal) (true) (false) (null_literal)] @constant
