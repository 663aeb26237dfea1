; inherits: ecmascript
(abstract_class_declaration name: (_) @name) @definition.class
(interface_declaration name: (_) @name) @definition.interface
(enum_declaration name: (_) @name) @definition.enum
(type_alias_declaration name: (_) @name) @definition.type
(internal_module name: (identifier) @name) @definition.namespace
(function_signature name: (_) @name) @definition.function
(method_signature name: (property_identifier) @name) @definition.method
(abstract_method_signature name: (property_identifier) @name) @definition.method

(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @definition.method
(public_field_definition name: [(property_identifier) (private_property_identifier)] @name) @definition.property
(interface_body (property_signature name: (property_identifier) @name) @definition.property)
(enum_assignment name: (property_identifier) @name) @definition.member
(enum_body (property_identifier) @name @definition.member)

; A constructor's parameter with a modifier declares a property.
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @definition.property
(required_parameter pattern: (identifier) @name) @definition.parameter
(optional_parameter pattern: (identifier) @name) @definition.parameter
