(namespace_declaration name: (_) @name) @definition.namespace
(file_scoped_namespace_declaration name: (_) @name) @definition.namespace
(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(struct_declaration name: (_) @name) @definition.struct
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_member_declaration name: (_) @name) @definition.member
(delegate_declaration name: (_) @name) @definition.type
(method_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.constructor
(local_function_statement name: (_) @name) @definition.function
(property_declaration name: (_) @name) @definition.property
(event_declaration name: (_) @name) @definition.event

(record_declaration (parameter_list (parameter name: (_) @name) @definition.property))
(parameter name: (_) @name) @definition.parameter
((implicit_parameter) @name @definition.parameter)
(variable_declarator name: (identifier) @name) @definition.variable
(foreach_statement left: (identifier) @name @definition.variable)
(declaration_pattern name: (identifier) @name) @definition.variable
(declaration_expression name: (identifier) @name) @definition.variable
(catch_declaration name: (identifier) @name) @definition.variable
(tuple_pattern name: (identifier) @name @definition.variable)

[
  (block)
  (arrow_expression_clause)
  (lambda_expression)
  (anonymous_method_expression)
  (delegate_declaration)
  (for_statement)
  (foreach_statement)
  (catch_clause)
] @scope
"this" @receiver
