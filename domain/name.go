package domain

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns the form in which the names of tags and sites, and the values of
// tags, are compared: without letter case or outer spaces.
func Fold(name string) string {
	if isVisibleASCII(name) {
		return strings.ToLower(name)
	}
	// Upper case comes first, since some letters have two lower ones.
	return strings.TrimSpace(canonical(strings.ToLower(strings.ToUpper(canonical(name)))))
}

// sameName compares role, region and queue names, which ignore letter case and outer spaces.
func sameName(a, b string) bool { return strings.EqualFold(canonical(a), canonical(b)) }

// canonical trims a name, and evens out the ways in which Unicode can write one letter.
func canonical(name string) string {
	if isVisibleASCII(name) {
		return name
	}
	return norm.NFKC.String(strings.TrimSpace(name))
}

// isVisibleASCII reports whether a name is all visible ASCII, as nearly every one is.
func isVisibleASCII(name string) bool {
	for i := range len(name) {
		if name[i] <= ' ' || name[i] > '~' {
			return false
		}
	}
	return name != ""
}

// spelling returns the one of names that matches name.
func spelling(names []string, name string) (string, bool) {
	if i := slices.Index(names, name); i >= 0 {
		return names[i], true
	}
	if i := slices.IndexFunc(names, func(n string) bool { return sameName(n, name) }); i >= 0 {
		return names[i], true
	}
	return "", false
}

// checkNames wants names that can be told apart. With repeats, a name may come again in the same spelling.
func checkNames(names []string, repeats bool) *Error {
	seen := make(map[string]string, len(names))
	for _, name := range names {
		if err := checkName(name); err != nil {
			return err
		}
		if name != strings.TrimSpace(name) {
			return ErrInvalid.Errorf("%q has outer spaces", name)
		}
		if earlier, again := seen[Fold(name)]; again && (!repeats || earlier != name) {
			return ErrInvalid.Errorf("%q and %q are the same name", earlier, name)
		}
		seen[Fold(name)] = name
	}
	return nil
}

// CheckID returns an error, for the given field, unless id is fit to be an id or a name.
func CheckID(field, id string) error {
	if err := checkName(id); err != nil {
		return err.In(field)
	}
	return nil
}

func checkName(name string) *Error {
	switch {
	case len(name) <= MaxNameBytes && isVisibleASCII(name):
	case strings.TrimSpace(name) == "":
		return ErrInvalid.Errorf("is missing or empty")
	case len(name) > MaxNameBytes:
		return ErrInvalid.Errorf("is %d bytes long; the limit is %d", len(name), MaxNameBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return ErrInvalid.Errorf("%q has a control character or is not UTF-8", name)
	}
	return nil
}

// checkNewID also refuses the ids that a URL's path would take for its own syntax.
func checkNewID(id string) *Error {
	if id == "/" || id == "." || id == ".." {
		return ErrInvalid.Errorf("%q cannot be an id, since no URL could reach it", id)
	}
	return checkName(id)
}

func notOneOf(name string, known []string) *Error {
	return ErrInvalid.Errorf("%.*q is not one of %s", MaxNameBytes, name, strings.Join(known, ", "))
}

func tooMany(n, limit int) *Error {
	return ErrInvalid.Errorf("there are %d; the limit is %d", n, limit)
}
