package store

// RatingActor is the key that the rating actor is called at and claims. No region has it, since every queue has a name.
var RatingActor = Key{Region: "ratings"}
