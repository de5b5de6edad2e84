package flexmatch

import "slices"

func (c *clause) checkBatch() error {
	if c.measured.isOf(typeList) {
		return invalid("batchAttribute needs a number or a string, and %.64q is a list", c.BatchAttribute)
	}
	return nil
}

func (c *clause) checkDistance() error {
	switch {
	case c.measured.gives() != typeNumber:
		return invalid("it measures strings, and a distance is between numbers")
	case c.ReferenceValue == nil:
		return invalid("it needs referenceValue")
	case c.minDistance == nil && c.maxDistance == nil:
		return invalid("it needs minDistance or maxDistance")
	}
	return nil
}

func (c *clause) checkComparison() error {
	b, known := comparisonBounds[c.Operation]
	switch {
	case !known:
		return invalid("the operation %.16q is not one of <, <=, =, !=, > and >=", c.Operation)
	case b != exactly && c.ReferenceValue == nil:
		return invalid("%s needs referenceValue", c.Operation)
	case b != exactly && c.measured.gives() != typeNumber:
		return invalid("%s needs numbers, and it measures strings", c.Operation)
	case c.measured.isOf(typeList) && c.measured.isPlain():
		return invalid("%.64q is a list, which takes a collection rule", c.measured.attribute.Name)
	case c.ReferenceValue != nil && c.reference == nil && c.number == nil && len(c.texts) != 1:
		return invalid("its referenceValue is a list, which takes a collection rule")
	}
	return nil
}

const referenceIntersection = "reference_intersection_count"

func (c *clause) checkCollection() error {
	fixed := c.number != nil || len(c.texts) == 1
	switch {
	case c.minCount == nil && c.maxCount == nil:
		return invalid("it needs minCount or maxCount")
	case !c.measured.only("flatten", "set_intersection"):
		return invalid("it measures a figure, and needs collections")
	case c.Operation == "contains" && !fixed:
		return invalid("contains needs one fixed referenceValue")
	case c.Operation == "intersection" && c.ReferenceValue != nil:
		return invalid("intersection takes no referenceValue; %s does", referenceIntersection)
	case c.Operation == referenceIntersection && c.ReferenceValue == nil:
		return invalid("it needs referenceValue")
	case !slices.Contains([]string{"contains", "intersection", referenceIntersection}, c.Operation):
		return invalid("the operation %.64q is not contains, intersection or %s", c.Operation, referenceIntersection)
	}
	return nil
}
