(class_definition name: (_) @name) @definition.class
(mixin_declaration (identifier) @name) @definition.class
(extension_declaration name: (_) @name) @definition.class
(enum_declaration name: (_) @name) @definition.enum
(enum_constant name: (_) @name) @definition.member
(type_alias . (type_identifier) @name) @definition.type

; A function's body is not part of its signature's node, so its parameters have no scope and are left out.
(function_signature name: (_) @name) @definition.function
(getter_signature name: (_) @name) @definition.property
(constructor_signature name: (identifier) @name . parameters: (_)) @definition.constructor
(static_final_declaration . (identifier) @name) @definition.variable
(initialized_identifier . (identifier) @name) @definition.variable
(initialized_variable_definition name: (_) @name) @definition.variable

[(function_body) (function_expression)] @scope
(this) @receiver
