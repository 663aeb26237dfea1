(class_declaration name: (_) @name) @definition.class
(record_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(annotation_type_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.member
(method_declaration name: (_) @name) @definition.method
(annotation_type_element_declaration name: (_) @name) @definition.method
(constructor_declaration name: (_) @name) @definition.constructor

(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @definition.field))
(formal_parameter name: (_) @name) @definition.parameter
(spread_parameter (variable_declarator name: (_) @name)) @definition.parameter
(lambda_expression parameters: (identifier) @name @definition.parameter)
(inferred_parameters (identifier) @name @definition.parameter)
(variable_declarator name: (_) @name) @definition.variable
(enhanced_for_statement name: (_) @name @definition.variable)
(catch_formal_parameter name: (_) @name) @definition.variable
(resource name: (_) @name) @definition.variable
(instanceof_expression name: (_) @name @definition.variable)

[(block) (lambda_expression) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)] @scope
(this) @receiver
