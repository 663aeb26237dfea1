(class name: [(constant) @name (scope_resolution scope: (_) @owner name: (_) @name)]) @definition.class
(module name: [(constant) @name (scope_resolution scope: (_) @owner name: (_) @name)]) @definition.module
(method name: [(identifier) @name (constant) @name (setter name: (_) @name)]) @definition.function
(singleton_method name: [(identifier) (constant)] @name) @definition.function
(assignment left: [(identifier) (constant)] @name) @definition.variable
(left_assignment_list (identifier) @name @definition.variable)

(method_parameters (identifier) @name @definition.parameter)
(block_parameters (identifier) @name @definition.parameter)
(optional_parameter name: (_) @name) @definition.parameter
(keyword_parameter name: (_) @name) @definition.parameter
(splat_parameter name: (_) @name) @definition.parameter
(hash_splat_parameter name: (_) @name) @definition.parameter
(block_parameter name: (_) @name) @definition.parameter

(self) @receiver
