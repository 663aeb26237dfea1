(binary_operator lhs: (identifier) @name operator: ["<-" "<<-" "="] rhs: (function_definition)) @definition.function
(binary_operator lhs: (identifier) @name operator: ["<-" "="]) @definition.variable
(parameter name: (identifier) @name) @definition.parameter
(for_statement variable: (identifier) @name @definition.variable)

(function_definition) @scope
