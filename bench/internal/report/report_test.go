package report

import (
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMeanHasStudentsInterval(t *testing.T) {
	// With four degrees of freedom t is 2.776, and the standard error is 0.7071.
	if got := Mean([]float64{1, 2, 3, math.NaN(), 4, 5}, 2).String(); got != "3.00 ±1.96" {
		t.Errorf("got %s", got)
	}
	if one, none := Mean([]float64{7}, 0).String(), Mean(nil, 0).String(); one != "7" || none != "-" {
		t.Errorf("one run gives %q, and none %q", one, none)
	}
}

func sample() *Table {
	table := NewTable("waits", "Waits", "region wait_s")
	table.Add(Text("=cmd|x"), Mean([]float64{1, 3}, 0))
	table.Add(Text("<script>"), Missing())
	table.Add(Text("KR"), Number(-2.5, 1))
	return table
}

func TestTableFormats(t *testing.T) {
	var csv strings.Builder
	if err := sample().WriteCSV(&csv); err != nil {
		t.Fatal(err)
	}
	json, err := sample().Where("region", "KR").MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		csv.String():    "region,wait_s,wait_s_ci95\n'=cmd|x,2,12.71\n<script>,,\nKR,-2.5,\n",
		string(json):    `[{"region":"KR","wait_s":-2.5}]`,
		sample().Text(): "  region    wait_s\n  =cmd|x     2 ±13\n  <script>       -\n  KR          -2.5\n",
	} {
		if got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestProgramsGetNoProse(t *testing.T) {
	table := NewTable("duos", "Duos", "variant forced_duo winner")
	table.Add(Label("One MMR, 12 ms"), Bool(true), Missing())
	if json, err := table.MarshalJSON(); string(json) != `[{"variant":"one-mmr-12-ms","forced_duo":true,"winner":null}]` || !strings.Contains(table.Text(), "One MMR, 12 ms") {
		t.Errorf("got %s, %v, and\n%s", json, err, table.Text())
	}
}

func TestAReportStandsAloneAndKeepsTextAsText(t *testing.T) {
	table, dir := sample(), t.TempDir()
	figures := []Figure{
		Chart{Name: "chart", Title: `"><script>`, Series: table.SeriesBy("region", "wait_s", "wait_s")},
		Chart{Name: "empty", Series: []Series{{Label: "nothing"}}},
		Atlas{Name: "atlas", Maps: []Map{{Width: 1, Height: 1, Tiles: map[image.Point]Tile{{0, 0}: {Owner: -1}, {1, 0}: {Density: 2}}}}},
	}
	if err := (Page{"<script>", []Section{{Tables: []*Table{table}, Figures: figures}}}).WriteDir(dir); err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(filepath.Join(dir, "index.html"))
	if html := string(page); err != nil || strings.Contains(html, "<script") || strings.Contains(html, "://") || strings.Count(html, `src="data:image/png`) != len(figures) {
		t.Errorf("%v: %.2000s", err, html)
	}
	for _, f := range figures {
		name, _ := f.label()
		data, _ := os.ReadFile(filepath.Join(dir, name+".png"))
		if _, err := png.Decode(strings.NewReader(string(data))); err != nil {
			t.Errorf("%s.png: %v", name, err)
		}
	}
}
