package crowd

import (
	"embed"
	"strings"

	"github.com/muster/muster/domain"
)

// games has the rules of the manual's recipes, which a test holds them to.
//
//go:embed games
var games embed.FS

// Games lists the kinds of game that have rules of their own here.
func Games() (names []string) {
	files, _ := games.ReadDir("games") // it is embedded
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".yaml"))
	}
	return names
}

// Game returns the rules of one of [Games].
func Game(name string) (domain.Rules, error) {
	text, err := games.ReadFile("games/" + strings.ToLower(strings.TrimSpace(name)) + ".yaml")
	if err != nil {
		return domain.Rules{}, domain.ErrInvalid.Errorf("%q is not one of the games %s", name, strings.Join(Games(), ", "))
	}
	return domain.ParseRules(text)
}
