(class_declaration "interface" (type_identifier) @name) @definition.interface
(class_declaration (type_identifier) @name (enum_class_body)) @definition.enum
(class_declaration (type_identifier) @name) @definition.class
(object_declaration (type_identifier) @name) @definition.class
(type_alias (type_identifier) @name) @definition.type
(enum_entry (simple_identifier) @name) @definition.member
(function_declaration (simple_identifier) @name) @definition.function

(class_parameter (binding_pattern_kind) . (simple_identifier) @name) @definition.property
(property_declaration (variable_declaration (simple_identifier) @name)) @definition.variable
(parameter (simple_identifier) @name) @definition.parameter
(lambda_parameters (variable_declaration (simple_identifier) @name) @definition.parameter)
(variable_declaration (simple_identifier) @name) @definition.variable

[(lambda_literal) (for_statement) (anonymous_function) (anonymous_initializer) (secondary_constructor) (getter) (setter)] @scope
(this_expression) @receiver
