; What the JavaScript and TypeScript grammars share.
[(lexical_declaration) (variable_declaration) (expression_statement)] @wrapper
(export_statement) @wrapper @export
(decorator) @decorator
[(object) (object_pattern)] @list

(pair key: (property_identifier) @name) @definition.property
(object (shorthand_property_identifier) @name @definition.member)
(object_pattern (shorthand_property_identifier_pattern) @name @definition.member)
(assignment_expression
  left: (member_expression property: (_) @name)
  right: [(arrow_function) (function_expression)] @value) @definition.function
(assignment_expression
  left: (member_expression property: (_) @_property)
  right: (function_expression name: (_) @name) @value) @definition.function
(assignment_expression left: (member_expression property: (_) @name)) @definition.property

; Without these, the statement around them means something else.
(object_pattern (shorthand_property_identifier_pattern) @entangled (rest_pattern))
(for_statement initializer: (_) @entangled)
(assignment_expression right: (assignment_expression)) @entangled
(assignment_expression right: (assignment_expression) @entangled)
(variable_declarator value: (assignment_expression)) @entangled
(variable_declarator value: (assignment_expression) @entangled)
(if_statement consequence: (expression_statement) @entangled)
(else_clause (expression_statement) @entangled)

(method_definition "set") @overload
