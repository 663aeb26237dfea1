; What the JavaScript and TypeScript grammars share.
((program) @language
  (#set! filler "undefined")
  (#set! defaults "in-scope")
  (#set! quotes "either")
  (#set! lambda "({parameters}) => {call}"))

(class_declaration name: (_) @class.name) @class
(variable_declarator name: (identifier) @class.name value: (class) @class)
(assignment_expression left: (member_expression property: (_) @class.name) right: (class) @class)
(class name: (_)? @class.name) @class

(function_declaration name: (_) @name parameters: (_) @parameters) @function @scope
(generator_function_declaration name: (_) @name parameters: (_) @parameters) @function @scope
(method_definition name: (_) @name parameters: (_) @parameters) @function @scope
(function_expression name: (_) @name parameters: (_) @parameters) @function
(generator_function name: (_) @name parameters: (_) @parameters) @function
(variable_declarator
  name: (identifier) @name
  value: [
    (_ parameters: (_) @parameters)
    (arrow_function parameter: (_) @parameters.bare)
    (assignment_expression right: (_ parameters: (_) @parameters))
  ]) @function
(pair
  key: (property_identifier) @name
  value: [(_ parameters: (_) @parameters) (arrow_function parameter: (_) @parameters.bare)]) @function
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: [
    (_ parameters: (_) @parameters)
    (arrow_function parameter: (_) @parameters.bare)
    (assignment_expression right: (_ parameters: (_) @parameters))
  ]
  (#not-eq? @name "exports")) @function
(function_expression parameters: (_) @parameters) @scope
(arrow_function [parameters: (_) parameter: (_)] @parameters) @scope
(formal_parameters) @parameters
(class_body
  (method_definition name: (_) @function.constructor @function.unspelled (#eq? @function.constructor "constructor")))
(method_definition ["get" "set"] name: (_) @function.fixed (#set! cause "it is an accessor"))
(arguments
  [
    (function_expression name: (_) @function.called-elsewhere)
    (object [(method_definition name: (_) @function.called-elsewhere) (pair key: (_) @function.called-elsewhere)])
  ]
  (#set! cause "it is passed to a function, which may call it"))
(return_statement
  (function_expression name: (_) @function.called-elsewhere)
  (#set! cause "it is returned, so its calls are out of sight"))

(formal_parameters "," @comma)
(arrow_function parameter: (_) @parameter.name)
[(shorthand_property_identifier_pattern) @binding (pair_pattern value: (identifier) @binding) (array_pattern (identifier) @binding)]
[(assignment_pattern left: (identifier) @binding) (rest_pattern (identifier) @binding)]
((identifier) @all-parameters (#eq? @all-parameters "arguments"))
[(function_declaration) (function_expression) (generator_function) (generator_function_declaration) (method_definition)] @own-arguments
(pair key: (property_identifier) @label)
(pair_pattern key: (property_identifier) @label)
(method_definition name: (property_identifier) @label)

(call_expression function: (_) @callee arguments: (arguments) @arguments (#not-eq? @callee "require")) @call
(call_expression
  function: (call_expression function: (_) @callee (#eq? @callee "require"))
  arguments: (arguments) @arguments) @call
(call_expression function: (parenthesized_expression (_) @callee) arguments: (arguments) @arguments) @call
(call_expression
  function: (member_expression object: (_) @callee property: (_) @_name (#eq? @_name "call"))
  arguments: (arguments) @arguments
  (#set! object "first")) @call
(new_expression constructor: (_) @callee arguments: (_) @arguments) @call
(new_expression constructor: (_) @callee !arguments) @call
(call_expression function: (super) @call.super arguments: (_) @arguments)
(new_expression constructor: (_) @call.own arguments: (_) @arguments (#any-of? @call.own "this" "this.constructor"))
(call_expression function: (subscript_expression index: [(identifier) (binary_expression) (template_string) (member_expression)] @lookup))
(arguments "," @comma)
(arguments (spread_element) @argument.spread)

(comment) @comment
[
  (call_expression) (new_expression) (await_expression) (yield_expression) (update_expression)
  (assignment_expression) (augmented_assignment_expression) (unary_expression "delete")
] @effect
(new_expression constructor: (identifier) @_name (#match? @_name "^(Map|Set|Date|RegExp|\\w*Error)$")) @pure
[(arrow_function) (function_expression) (generator_function)] @deferred
([(string) (template_string)] @constant (#set! type "string"))
((number) @constant (#set! type "number"))
([(true) (false)] @constant (#set! type "boolean"))
[(null) (undefined) (regex)] @constant
(template_substitution) @interpolation

; Names are passed on under the same name, which the account follows, or under another.
(export_statement
  "default"
  [
    value: (identifier) @default-export
    declaration: (_ name: (_) @default-export)
  ])
(export_specifier name: (_) @default-export alias: _ @_name (#eq? @_name "default"))
(assignment_expression
  left: (_) @_name
  right: [(identifier) @default-export (_ name: (_) @default-export)]
  (#any-of? @_name "module.exports" "exports"))
(assignment_expression
  left: (member_expression object: (_) @_name property: (_) @alias)
  right: [(identifier) (member_expression)] @aliased
  (#any-of? @_name "module.exports" "exports"))
(assignment_expression
  left: (_) @_name
  right: (object [(shorthand_property_identifier) @inert (pair key: (_) @alias value: (identifier) @aliased)])
  (#any-of? @_name "module.exports" "exports"))
(variable_declarator
  name: (identifier) @alias
  value: (member_expression object: (call_expression function: (_) @_name) property: (_) @aliased)
  (#eq? @_name "require"))
(variable_declarator
  name: (identifier) @alias @aliased
  value: (call_expression function: (_) @inert)
  (#eq? @inert "require"))
(import_clause (identifier) @alias @aliased)
(shorthand_property_identifier_pattern) @destructured
(return_statement (object (shorthand_property_identifier) @returned-member))
(pair_pattern key: (_) @aliased value: (identifier) @alias)
(unary_expression ["typeof" "!"] argument: (_) @inert)
(binary_expression left: (_) @inert operator: "&&")
(binary_expression operator: ["===" "!==" "==" "!=" "instanceof"] right: (_) @inert)
(binary_expression left: (_) @inert operator: ["===" "!==" "==" "!="])
(if_statement condition: (_ (_) @inert))
(ternary_expression condition: (_) @inert)
(member_expression object: (_) @inert property: (_) @_name (#not-any-of? @_name "call" "apply" "bind" "length"))
(class_heritage) @inert.class.within
(call_expression
  function: (member_expression property: (_) @_name)
  arguments: (_) @inert.class.within
  (#match? @_name "^(toBeInstanceOf|toThrow(Error)?|instanceOf|throws|rejects)$"))

; These do nothing with a function but call it. A name with a capital may be a component, which `find` looks for.
(call_expression
  function: (member_expression property: (_) @_name)
  arguments: (arguments . [(identifier) (member_expression)] @callback)
  (#match? @_name "^(map|flatMap|filter|forEach|find(Last)?(Index)?|some|every|reduce(Right)?|sort|toSorted)$")
  (#not-match? @callback "(^|\\.)[A-Z]\\w*$"))
(call_expression
  function: (member_expression property: (_) @_name)
  arguments: (arguments [(identifier) (member_expression)] @callback)
  (#any-of? @_name "then" "catch" "finally")
  (#set! passes "1"))
(call_expression
  function: (_) @_name
  arguments: (arguments . (_) . [(identifier) (member_expression)] @callback)
  (#match? @_name "^watch$|\\.replace(All)?$"))
(call_expression
  function: (identifier) @_name
  arguments: (arguments . [(identifier) (member_expression)] @callback)
  (#match? @_name "^(setTimeout|setInterval|setImmediate|queueMicrotask|requestAnimationFrame|onMount(ed)?)$"))
(this) @own-object
