package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/urfave/cli/v2"
)

const (
	commandsPage = "../../docs/commands.md"
	// generatedMark ends the part of that page which is written by hand.
	generatedMark = "<!-- The rest is generated: UPDATE=1 go test -run CommandsPage ./cmd/muster -->\n"
)

func readCommandsPage(t *testing.T) (byHand, generated string) {
	page, err := os.ReadFile(commandsPage)
	if err != nil {
		t.Fatal(err)
	}
	byHand, generated, found := strings.Cut(string(page), generatedMark)
	if !found {
		t.Fatalf("%s lacks the line %s", commandsPage, generatedMark)
	}
	return byHand, generated
}

func TestTheCommandsPageIsCurrent(t *testing.T) {
	byHand, kept := readCommandsPage(t)
	current := describeCommands(leaves("muster", newApp().Commands))
	if os.Getenv("UPDATE") != "" {
		if err := os.WriteFile(commandsPage, []byte(byHand+generatedMark+current), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	if diff := cmp.Diff(kept, current); diff != "" {
		t.Errorf("docs/commands.md is out of date; run UPDATE=1 go test -run CommandsPage ./cmd/muster\n%s", diff)
	}
}

func TestTheCommandsPageHasTheVariablesThatAreRead(t *testing.T) {
	inCode := map[string]bool{}
	for _, c := range leaves("muster", newApp().Commands) {
		for _, flag := range c.Flags {
			for _, variable := range flag.(cli.DocGenerationFlag).GetEnvVars() {
				inCode[variable] = true
			}
		}
	}
	files, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(file, "_test.go") {
			maps.Copy(inCode, variablesIn(string(text), `"`))
		}
	}
	byHand, generated := readCommandsPage(t)
	if diff := cmp.Diff(inCode, variablesIn(byHand+generated, "`")); diff != "" {
		t.Errorf("docs/commands.md has other variables than the code (-code +page):\n%s", diff)
	}
}

// variablesIn returns those that stand alone between two quotes.
func variablesIn(text, quote string) map[string]bool {
	variables := map[string]bool{}
	for _, found := range regexp.MustCompile(quote+`(MUSTER_\w+)`+quote).FindAllStringSubmatch(text, -1) {
		variables[found[1]] = true
	}
	return variables
}

// A leaf is a command that has none under it.
type leaf struct {
	*cli.Command
	path string
}

func leaves(path string, commands []*cli.Command) (all []leaf) {
	for _, c := range commands {
		if len(c.Subcommands) == 0 {
			all = append(all, leaf{c, path + " " + c.Name})
		}
		all = append(all, leaves(path+" "+c.Name, c.Subcommands)...)
	}
	return all
}

func describeCommands(commands []leaf) string {
	var page strings.Builder
	page.WriteString("\n## All commands\n\n| command | what it does |\n|---|---|\n")
	for _, c := range commands {
		fmt.Fprintf(&page, "| [`%s`](#%s) | %s |\n", c.path, strings.ReplaceAll(c.path, " ", "-"), sentence(c.Usage))
	}
	for _, c := range commands {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n```\n%s\n```\n", c.path, sentence(c.Usage), c.synopsis())
		about, examples, _ := strings.Cut(c.Description, "Example")
		if about != "" {
			fmt.Fprintf(&page, "\n%s\n", markUp(strings.Join(strings.Fields(about), " ")))
		}
		page.WriteString(describeFlags(c.Flags))
		_, examples, _ = strings.Cut(examples, "\n   ")
		fmt.Fprintf(&page, "\n```sh\n%s\n```\n", strings.ReplaceAll(examples, "\n   ", "\n"))
	}
	return page.String()
}

func (c leaf) synopsis() string {
	words := []string{c.path, c.ArgsUsage}
	if len(c.Flags) > 0 {
		words = append(words, "[flags]")
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// describeFlags has a column of variables only if some flag has one.
func describeFlags(flags []cli.Flag) string {
	if len(flags) == 0 {
		return ""
	}
	rows := [][]string{{"flag", "variable", "default", "what it does"}, {"---", "---", "---", "---"}}
	hasVariables := false
	for _, flag := range flags {
		doc := flag.(cli.DocGenerationFlag)
		name := "--" + flag.Names()[0]
		if parts := strings.Split(doc.GetUsage(), "`"); len(parts) == 3 {
			name += " " + parts[1]
		}
		variables := markUp(strings.Join(doc.GetEnvVars(), ", "))
		hasVariables = hasVariables || variables != ""
		rows = append(rows, []string{"`" + name + "`", variables, defaultOf(doc), sentence(doc.GetUsage())})
	}
	table := "\n"
	for _, row := range rows {
		if !hasVariables {
			row = slices.Delete(row, 1, 2)
		}
		table += "| " + strings.Join(row, " | ") + " |\n"
	}
	return table
}

// defaultOf gives a value as code, and a description of one as text.
func defaultOf(flag cli.DocGenerationFlag) string {
	text := strings.Trim(flag.GetDefaultText(), `"`)
	switch {
	case !flag.TakesValue() || text == "" || text == "none":
		return ""
	case text == flag.GetValue():
		return "`" + text + "`"
	}
	return markUp(text)
}

func sentence(usage string) string { return strings.ToUpper(usage[:1]) + markUp(usage[1:]) + "." }

// codeInHelp matches what is marked as code already, and then flags, variables, arguments, event types and JSON.
var codeInHelp = regexp.MustCompile("`[^`]*`" + `|--[a-z-]+|[A-Z]+_\w+|[A-Z]{6,}|[a-z]+\.[a-z*]+|\{.*\}`)

// markUp turns a command's help into Markdown.
func markUp(help string) string {
	return codeInHelp.ReplaceAllStringFunc(help, func(code string) string { return "`" + strings.Trim(code, "`") + "`" })
}
