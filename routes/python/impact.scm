(module (_) @statement)
(module [(import_statement) (future_import_statement)] @import)
((module (import_from_statement) @import) (#not-match? @import "\\bimport\\s*\\*"))
(_ name: [(dotted_name) @name (aliased_import alias: (_) @name)])

(comment) @ignored
; A docstring runs only as a doctest.
((block . (expression_statement (string) @ignored)) (#not-match? @ignored ">>> "))
((module (expression_statement (string) @ignored)) (#not-match? @ignored ">>> "))

(function_definition name: (_) @name body: (_) @deferred)
(class_definition name: (_) @name body: (_) @scope)
(class_definition superclasses: (_) @bases)
(lambda body: (_) @deferred)
((if_statement condition: (_) @_main consequence: (_) @deferred) (#match? @_main "^__name__ *== *.__main__.$"))
(assignment left: [(identifier) (pattern_list) (tuple_pattern) (list_pattern)] @name)
(for_statement left: (_) @name)
(named_expression name: (_) @name)
(type_alias_statement left: (_) @name)
(as_pattern_target) @name

; These calls and decorators neither run nor keep what they are given.
((call function: (_) @_callee) @effect
  (#not-match? @_callee "^(\\w+\\.)?(TypeVar|NewType|cast|partial|partialmethod|property|staticmethod|classmethod|wraps|lru_cache|namedtuple|frozenset|field)$|^pytest\\.(mark\\.\\w+|param|fixture)$"))
((decorated_definition (decorator) @_decorator) @effect
  (#not-match? @_decorator "^@(\\w+\\.)*(property|cached_property|setter|getter|deleter|staticmethod|classmethod|abstractmethod|overload|override|final|dataclass|total_ordering|wraps|cache|lru_cache|contextmanager|asynccontextmanager|runtime_checkable|unique|fixture|mark\\.\\w+)\\b"))
(assignment left: [(attribute) (subscript)]) @effect
[(augmented_assignment) (raise_statement) (assert_statement)] @effect
((delete_statement) @effect (#match? @effect "[.[]"))
; pytest applies these to tests that do not name them.
((decorated_definition (decorator) @_decorator) @effect (#match? @_decorator "\\b(autouse|name) *="))
((function_definition name: (_) @_hook) @effect (#match? @_hook "^pytest_"))
((assignment left: (_) @_hook) @effect (#match? @_hook "^(pytest_plugins|collect_ignore)"))

; A class with one of these runs code for each subclass, and may keep it.
((identifier) @registry (#any-of? @registry "__init_subclass__" "__subclasses__"))
((keyword_argument name: (_) @_keyword value: (_) @registry) (#eq? @_keyword "metaclass") (#not-match? @registry "ABCMeta$"))

((call function: (identifier) @lookup) (#any-of? @lookup "globals" "eval" "exec"))
((subscript value: (_) @lookup) (#eq? @lookup "sys.modules"))
((module (function_definition name: (_) @fallback)) (#eq? @fallback "__getattr__"))
