; What the JavaScript and TypeScript grammars share.
(class_declaration name: (_) @name) @definition.class
(function_declaration name: (_) @name) @definition.function
(generator_function_declaration name: (_) @name) @definition.function
(method_definition name: [(property_identifier) (private_property_identifier)] @name) @definition.method

(variable_declarator name: (identifier) @name value: (class)) @definition.class
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @definition.function
(variable_declarator name: (identifier) @name) @definition.variable
(assignment_expression
  left: (member_expression object: (this) @receiver property: (_) @name)) @definition.property
(assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(arrow_function) (function_expression)]
  (#any-of? @_exports "exports" "module.exports")) @definition.function
(for_in_statement kind: _ left: (identifier) @name @definition.variable)
(catch_clause parameter: (identifier) @name @definition.variable)
(arrow_function parameter: (identifier) @name @definition.parameter)

((shorthand_property_identifier_pattern) @name @definition.variable)
(pair_pattern value: (identifier) @name @definition.variable)
(array_pattern (identifier) @name @definition.variable)
(rest_pattern (identifier) @name @definition.variable)
(assignment_pattern left: (identifier) @name @definition.variable)

(variable_declarator
  name: (object_pattern) @import
  value: [(call_expression function: (_) @_load) (await_expression (call_expression function: (_) @_load))]
  (#any-of? @_load "require" "import"))

[(arrow_function) (function_expression) (generator_function) (for_statement) (for_in_statement) (catch_clause)] @scope
(this) @receiver
