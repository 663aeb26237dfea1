(module (function_definition name: (_) @name) @candidate.function)
(module (decorated_definition (function_definition name: (_) @name)) @candidate.function)
(module (class_definition name: (_) @name) @candidate.class)
(module (decorated_definition (class_definition name: (_) @name)) @candidate.class)
(module (expression_statement (assignment left: (identifier) @name right: (_)) @candidate.variable))
(module (type_alias_statement left: (type (identifier) @name)) @candidate.type)
(class_definition body: (block (function_definition name: (_) @name) @candidate.method))
(class_definition body: (block (decorated_definition (function_definition name: (_) @name)) @candidate.method))

([
  (function_definition name: (_) @exported)
  (class_definition name: (_) @exported)
  (assignment left: (identifier) @exported)
  (type_alias_statement left: (_) @exported)
] (#match? @exported "^[^_]"))
((function_definition name: (_) @private) (#match? @private "^__"))

; Any decorator but these may register what it decorates.
((decorated_definition (decorator) @_decorator definition: (_ name: (_) @called))
  (#not-match? @_decorator "^@(\\w+\\.)*(staticmethod|classmethod|property|cached_property|setter|getter|deleter|overload|abstractmethod|final|cache|lru_cache|wraps|dataclass|total_ordering|contextmanager|asynccontextmanager)\\b"))
([(function_definition name: (_) @called) (assignment left: (identifier) @called)]
  (#match? @called "^(__\\w+__|_[a-z]\\w*[a-z]_|pytest_\\w+|pytestmark)$"))
; Libraries call the methods of files, loaders, proxies and the like, which need no base to be one.
((class_definition body: (block (function_definition name: (_) @_method)) @kept)
  (#match? @_method "^(read|readinto|readline|write|fileno|find_spec|exec_module|__getattr__)$"))
((class_definition body: (block (function_definition name: (_) @kept)))
  (#match? @kept "^(flush|close|keys|send|throw|filter|_repr_\\w+|process_\\w+)$"))
(decorated_definition (decorator) definition: (_ name: (_) @kept))
((module (function_definition name: (_) @kept))
  (#match? @kept "^(main|handler|lambda_handler|create_app|make_app|application|setup|teardown|upgrade|downgrade|load_tests|test_?\\w*)$"))
((module (expression_statement (assignment left: (identifier) @kept)))
  (#match? @kept "^(_|app|application|urlpatterns|app_name|handler\\d+|register|default_app_config)$"))
((class_definition name: (_) @kept) (#match? @kept "^Test|Middleware$"))
(class_definition superclasses: (argument_list (keyword_argument))) @kept
((class_definition superclasses: (_) @_bases body: (_) @kept) (#match? @_bases "\\bProtocol\\b"))
(assignment right: (assignment)) @kept

; In a typed library every name is public that no underscore or `__all__` hides.
((module) @library.py.typed (#not-match? @library.py.typed "\\b__all__\\b"))

; A tool reads the variables of a file that nothing imports, such as settings.py or conf.py.
((module (expression_statement (assignment left: (identifier) @setting))) (#match? @setting "^[^_]"))

((argument_list [(identifier) @inert (attribute) @inert (subscript) @inert])
  (#match? @inert "^(\\w+\\.)?(object|ABC|Generic\\[.*|NamedTuple|TypedDict|Enum|IntEnum|StrEnum|Exception|(Value|Type|Key|Runtime|Lookup)Error)$"))

((call function: (_) @_callee) @effect
  (#not-match? @_callee "^(\\w+\\.)*(compile|getLogger|TypeVar|ParamSpec|NewType|namedtuple|frozenset|set|dict|list|tuple|object|str|int|float|len|range|sorted|Path|Decimal|timedelta|Lock|RLock|defaultdict|join|getenv|dirname|encode|decode|split|startswith|lower|upper|bytes|bool|Struct|partial|attrgetter|itemgetter|OrderedDict|deque|ContextVar)$"))
(await) @effect
(lambda) @deferred

((call function: (identifier) @_lookup) @lookup.global (#any-of? @_lookup "globals" "eval"))
((subscript) @lookup.global (#eq? @lookup.global "sys.modules[__name__]"))
((call function: (identifier) @_lookup arguments: (argument_list . (identifier) @_self . [(identifier) (attribute) (call) (subscript)])) @lookup.member
  (#eq? @_lookup "getattr")
  (#any-of? @_self "self" "cls"))
((function_definition name: (_) @lookup.subtype) (#eq? @lookup.subtype "__init_subclass__"))
((attribute attribute: (_) @lookup.subtype) (#eq? @lookup.subtype "__subclasses__"))
(class_definition superclasses: (argument_list (keyword_argument) @lookup.subtype))

[(import_statement) (import_from_statement)] @import @passed
(import_from_statement module_name: (_) @import.star (wildcard_import))
(_ name: (dotted_name (identifier) @module @alias .))
(aliased_import name: (dotted_name (identifier) @module .) alias: (_) @alias)
((call function: (_) @_load arguments: (_) @import.whole) (#match? @_load "(import_module|__import__|from_object)$"))
([(assignment left: (_) @_all right: (_) @published) (augmented_assignment left: (_) @_all right: (_) @published)]
  (#eq? @_all "__all__"))
