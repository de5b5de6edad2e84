package main

import (
	"os"
	"regexp"
	"testing"
)

// The image starts empty, so it has only the folders that are copied into it.
func TestTheImageHasEachFolderThatItsUserWritesTo(t *testing.T) {
	recipe, err := os.ReadFile("../../docs/deploy/Containerfile")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{"/data", "/tmp"} {
		made := regexp.MustCompile(`(?m)^RUN mkdir .*/out` + folder + `\b`)
		copied := regexp.MustCompile(`(?m)^COPY .*--chown=65532:65532 /out` + folder + " " + folder + "$")
		if !made.Match(recipe) || !copied.Match(recipe) {
			t.Errorf("the image's user cannot write to %s", folder)
		}
	}
}
