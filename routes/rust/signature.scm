((source_file) @language (#set! example "log: bool") (#set! relatives "ask"))

(impl_item type: (_) @class.name) @class
(trait_item name: (_) @class.name) @class
(function_item name: (_) @name parameters: (_) @parameters) @function @scope
(function_signature_item name: (_) @name parameters: (_) @parameters) @function
(let_declaration pattern: (identifier) @name value: (closure_expression parameters: (_) @parameters)) @function
(closure_expression parameters: (_) @parameters) @scope
(parameters) @parameters
(source_file (function_item name: (_) @function.fixed (#eq? @function.fixed "main")) (#set! cause "it starts the program"))
(function_item
  (function_modifiers (extern_modifier))
  name: (_) @function.called-elsewhere
  (#set! cause "another language may call it"))
((attribute_item (attribute . (_) @_name))
  .
  (function_item name: (_) @function.called-elsewhere)
  (#not-match? @_name "^(inline|cold|must_use|allow|expect|warn|deny|cfg|cfg_attr|doc|deprecated|track_caller)$")
  (#set! cause "its attribute may call it"))

(parameters "," @comma)
(closure_parameters "," @comma)
(self_parameter (self) @parameter.name) @parameter.receiver
(parameter pattern: (self) @parameter.name) @parameter.receiver
(parameter pattern: [(identifier) @parameter.name (reference_pattern (identifier) @parameter.name)])
(closure_parameters (identifier) @parameter.name)
[(tuple_pattern (identifier) @binding) (tuple_struct_pattern (identifier) @binding) (shorthand_field_identifier) @binding]
(field_initializer field: (_) @label)
(scoped_identifier name: (_) @label)
(token_tree [(string_literal) (raw_string_literal)] @format)

(call_expression function: (_) @callee arguments: (_) @arguments) @call
(call_expression function: (generic_function function: (_) @callee) arguments: (_) @arguments) @call
(scoped_identifier) @callee.through-type
(arguments "," @comma)
(token_tree) @opaque

[(line_comment) (block_comment)] @comment
[(call_expression) (macro_invocation) (await_expression) (try_expression) (assignment_expression) (compound_assignment_expr)] @effect
(call_expression
  function: (_) @_name
  (#match? @_name "^(Some|Ok|Err|(String|Vec)::(new|from))$|\\.(clone|len|to_string|to_owned|into|as_str|as_ref)$")) @pure
(macro_invocation macro: (_) @_name (#any-of? @_name "vec" "format") (token_tree) @_tokens (#not-match? @_tokens "^..*\\(")) @pure
(closure_expression) @deferred
[(string_literal) (raw_string_literal) (integer_literal) (float_literal) (boolean_literal) (char_literal)] @constant
