package domain

// ErrStaleRules refuses a change of rules that was made from a version which is no longer in force.
const ErrStaleRules Code = "stale_rules"
