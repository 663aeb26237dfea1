((source_file) @language (#set! example "log bool") (#set! unnamed "all") (#set! relatives "ask"))

(type_spec name: (_) @class.name) @class
(function_declaration name: (_) @name parameters: (_) @parameters) @function
(method_declaration receiver: (_ (_ type: (_) @owner)) name: (_) @name @function.method parameters: (_) @parameters) @function
(method_elem name: (_) @name @function.method parameters: (_) @parameters) @function
(var_spec name: (_) @name value: (expression_list . (func_literal parameters: (_) @parameters) .)) @function
(short_var_declaration
  left: (expression_list . (_) @name .)
  right: (expression_list . (func_literal parameters: (_) @parameters) .)) @function
(func_literal parameters: (_) @parameters) @scope
(parameter_list) @parameters
((function_declaration name: (_) @function.fixed)
  (#match? @function.fixed "^(main|init|(Test|Benchmark|Fuzz|Example)([^a-z].*)?)$")
  (#set! cause "the go command calls it"))

(parameter_list "," @comma)
(parameter_declaration "," @comma)
(parameter_declaration name: (_) @parameter.name)
(parameter_declaration "," type: (_) @parameter.type) @parameter.group
(variadic_parameter_declaration name: (_)? @parameter.name) @parameter.rest

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(call_expression function: (index_expression operand: (_) @callee) arguments: (_) @arguments) @call
(call_expression function: (selector_expression operand: [(identifier) (selector_expression)] @qualifier field: (_) @member))
(call_expression
  function: (selector_expression
    operand: (parenthesized_expression (unary_expression operand: (_) @qualifier))
    field: (_) @member))
(argument_list "," @comma)
(variadic_argument) @argument.spread

(comment) @comment
[(call_expression) (unary_expression "<-")] @effect
(call_expression function: (identifier) @_name (#match? @_name "^(len|cap|make|new|string|u?int(8|16|32|64)?|float(32|64))$")) @pure
(func_literal) @deferred
[(interpreted_string_literal) (raw_string_literal) (int_literal) (float_literal) (rune_literal) (true) (false) (nil)] @constant
