(namespace_definition name: (_) @name) @definition.namespace
(class_declaration name: (_) @name) @definition.class
(trait_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(enum_case name: (_) @name) @definition.member
(function_definition name: (_) @name) @definition.function
(method_declaration name: (_) @name) @definition.method
(const_element . (name) @name) @definition.constant
(property_element name: (variable_name (name) @name)) @definition.property
(property_promotion_parameter name: (variable_name (name) @name)) @definition.property
(simple_parameter name: (variable_name (name) @name)) @definition.parameter
(variadic_parameter name: (variable_name (name) @name)) @definition.parameter
(assignment_expression left: (variable_name (name) @name)) @definition.variable

[(anonymous_function) (arrow_function)] @scope
((name) @receiver (#eq? @receiver "this"))
(relative_scope ["self" "static"] @receiver)
