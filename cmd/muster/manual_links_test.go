package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?sm)^ *```(\\w*)\n(.*?)^ *```")
	inlineCode  = regexp.MustCompile("`[^`\n]+`")
	linkTarget  = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestManualLinksResolve(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md") // fails only on a bad pattern
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		for _, link := range linksOf(t, page) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", filepath.Base(page), link)
			} else if anchor != "" && !slices.Contains(anchorsOf(t, target), anchor) {
				t.Errorf("%s links to %s, which has no such heading", filepath.Base(page), link)
			}
		}
	}
}

func TestManualLinksFromTheReadmeReachEveryPage(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md") // fails only on a bad pattern
	links := linksOf(t, "../../README.md")
	for _, page := range pages {
		if name := "docs/" + filepath.Base(page); !slices.Contains(links, name) {
			t.Errorf("README.md does not link to %s", name)
		}
	}
}

// proseOf reads a page without its blocks of code.
func proseOf(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedBlock.ReplaceAllString(string(text), "")
}

// linksOf lists a page's links and pictures, but for those on other sites.
func linksOf(t *testing.T, page string) (links []string) {
	prose := inlineCode.ReplaceAllString(proseOf(t, page), "")
	for _, found := range linkTarget.FindAllStringSubmatch(prose, -1) {
		if !strings.Contains(found[1], "://") {
			links = append(links, found[1])
		}
	}
	return links
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(t *testing.T, page string) (anchors []string) {
	for _, found := range heading.FindAllStringSubmatch(proseOf(t, page), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(found[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
