((module) @language
  (#set! example "log: bool = False")
  (#set! keyword "=")
  (#set! named-mark "*")
  (#set! quotes "either")
  (#set! receiver "first")
  (#set! values "take-optional"))

(class_definition name: (_) @class.name) @class
(function_definition name: (_) @name parameters: (_) @parameters) @function @scope
(lambda parameters: (_) @parameters) @scope
((function_definition name: (_) @function.constructor) (#any-of? @function.constructor "__init__" "__new__"))
(decorated_definition
  (decorator (identifier) @_name (#eq? @_name "staticmethod"))
  definition: (function_definition name: (_) @function.static))
(decorated_definition
  (decorator (identifier) @_name (#eq? @_name "classmethod"))
  definition: (function_definition name: (_) @function.bound))
(decorated_definition
  (decorator (_) @_name (#match? @_name "(^|[._])property$|\\.(setter|getter|deleter)$"))
  definition: (function_definition name: (_) @function.fixed)
  (#set! cause "it is a property"))
(decorated_definition
  (decorator (_) @_name
    (#not-match? @_name "^(\\w+\\.)?(staticmethod|classmethod|abstractmethod|overload|override|final|cache|lru_cache|(async)?contextmanager|deprecated|no_type_check)\\b")
    (#not-match? @_name "^((pytest\\.)?(mark\\.\\w+|fixture)|click\\.(\\w+_)?(option|argument)|[\\w.]+\\.(command|group))\\b"))
  definition: (function_definition name: (_) @function.called-elsewhere)
  (#set! cause "its decorator may call it, or pass it other arguments"))
; Typer has the same `command`, and makes a command line out of the parameters.
((decorated_definition
  (decorator (_) @_name (#match? @_name "^[\\w.]+\\.(command|group)\\b"))
  definition: (function_definition name: (_) @function.called-elsewhere)) @_whole
  (#not-match? @_whole "@click\\.")
  (#set! cause "its decorator may call it, or pass it other arguments"))
(decorated_definition
  (decorator (_) @_name (#match? @_name "^((pytest\\.)?(mark\\.\\w+|fixture)|click\\.(\\w+_)?(option|argument|command|group))\\b"))
  definition: (function_definition name: (_) @function.called-by-keyword)
  (#set! cause "its framework fills its parameters by their names"))
(decorated_definition
  (decorator (_) @_name (#match? @_name "^((pytest\\.)?fixture|[\\w.]+\\.(command|group))\\b"))
  definition: (function_definition name: (_) @function.replaced))
(attribute object: (_) @unwrapped attribute: (_) @_name (#any-of? @_name "callback" "__wrapped__"))
; A context's `invoke` passes its further arguments to the function, and a test runner's takes a command line.
(call
  function: (attribute object: (_) @_object attribute: (_) @_name)
  arguments: (argument_list . (_) @unwrapped . (_) @_next)
  (#any-of? @_name "invoke" "forward")
  (#not-match? @_object "[rR]unner")
  (#not-match? @_next "^(\\w+\\s*=[^=]|\\*\\*)"))
((function_definition name: (_) @function.called-by-keyword)
  (#match? @function.called-by-keyword "^test")
  (#set! cause "a test runner fills its parameters by their names"))
((function_definition name: (_) @function.called-elsewhere)
  (#match? @function.called-elsewhere "^__\\w+__$")
  (#not-any-of? @function.called-elsewhere "__init__" "__new__")
  (#set! cause "the language calls it without spelling it"))
((function_definition name: (_) @function.called-elsewhere)
  (#match? @function.called-elsewhere "^(pytest_|(setup|teardown)_(module|function|class|method)$)")
  (#set! cause "a test runner may call it"))
(decorated_definition
  (decorator (_) @_name (#match? @_name "^(\\w+\\.)?(dataclass|define|frozen|s|attrs)\\b") (#not-match? @_name "init ?= ?False"))
  definition: (class_definition) @class.constructed)

(parameters "," @comma)
(lambda_parameters "," @comma)
(parameters (identifier) @parameter.name)
(lambda_parameters (identifier) @parameter.name)
(typed_parameter . (identifier) @parameter.name)
(default_parameter name: (_) @parameter.name value: (_) @parameter.default)
(typed_default_parameter name: (_) @parameter.name value: (_) @parameter.default)
(list_splat_pattern (identifier) @parameter.name) @parameter.rest
(dictionary_splat_pattern (identifier) @parameter.name) @parameter.keywords
(positional_separator) @parameter.positional-mark
(keyword_separator) @parameter.named-mark
(call function: (identifier) @_name arguments: (argument_list . ")") (#any-of? @_name "locals" "vars")) @all-parameters
(function_definition) @own-arguments

(call function: (_) @callee arguments: [(argument_list) @arguments (generator_expression) @arguments.bare]) @call
(call function: (subscript value: (_) @callee) arguments: (argument_list) @arguments) @call
(raise_statement . [(identifier) (attribute)] @callee @call)
(call function: (attribute object: [(identifier) (attribute)] @qualifier attribute: (_) @member))
(call function: (attribute object: (_) @_type) @callee.through-type (#match? @_type "^(cls|type\\(\\w+\\)|\\w+\\.__class__)$"))
(call function: (_) @call.own arguments: (argument_list) @arguments (#match? @call.own "^(cls|type\\(self\\)|self\\.__class__)$"))
(call
  function: (identifier) @_name
  arguments: (argument_list . (_) . (_) @lookup)
  (#eq? @_name "getattr")
  (#not-match? @lookup "^[\"']\\w*[\"']$"))
(argument_list "," @comma)
(keyword_argument name: (_) @argument.name)
(argument_list (list_splat) @argument.spread)
(argument_list (dictionary_splat) @argument.keywords)

(comment) @comment
[(call) (await) (yield) (named_expression)] @effect
(call function: (identifier) @_name (#any-of? @_name "len" "str" "int" "float" "bool" "repr" "abs" "type" "isinstance" "range" "object")) @pure
(lambda) @deferred
[(string) (concatenated_string) (integer) (float) (true) (false) (none)] @constant
(interpolation) @interpolation

(attribute object: (_) @inert attribute: (_) @_name (#match? @_name "^(__(name|qualname|doc|module)__|cache_(clear|info))$"))
(comparison_operator (_) @inert)
(attribute object: (_) @inert.class)
(subscript value: (_) @inert.class)
(class_pattern (dotted_name) @inert.class)
[(type) (type_alias_statement)] @inert.class.within
(class_definition superclasses: (_) @inert.class.within)
(except_clause . (_) @inert.class.within)
(call
  function: (_) @_name
  arguments: (_) @inert.class.within
  (#match? @_name "(^|\\.)(isinstance|issubclass|super|cast|TypeVar|raises|warns|suppress|assertRaises\\w*|assertIsInstance|assertNotIsInstance)$"))
