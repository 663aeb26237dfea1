; Other projects and reflection can reach all but private members.
((method_declaration (modifier) @_modifier name: (_) @name @private) @candidate.method (#eq? @_modifier "private"))

((method_declaration (attribute_list) @_attributes name: (_) @called) (#not-match? @_attributes "^\\[(Obsolete|Fact|Test)\\b"))
((method_declaration name: (_) @called) (#eq? @called "Main"))
; Unity and ASP.NET call these by name.
((method_declaration name: (_) @kept) (#match? @kept "^(Awake|Start|Reset|(Fixed|Late)?Update|On[A-Z]\\w*|(Page|Application)_\\w+|ShouldSerialize\\w+)$"))
((method_declaration (modifier) @_modifier name: (_) @kept) (#any-of? @_modifier "partial" "protected"))
