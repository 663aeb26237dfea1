(type_definition (type_name name: (_) @name)) @definition.enum
(type_alias (type_name name: (_) @name)) @definition.type
(data_constructor name: (_) @name) @definition.member
(constant name: (_) @name) @definition.constant
(function name: (_) @name) @definition.function
(function_parameter name: (identifier) @name) @definition.parameter
(let pattern: (identifier) @name) @definition.variable

(anonymous_function) @scope
