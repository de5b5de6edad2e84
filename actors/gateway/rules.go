package gateway

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"reflect"
	"strconv"
	"strings"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
	"go.yaml.in/yaml/v3"
)

const plainYAML = "application/yaml"

// rulesFile is a rules file in JSON, which is YAML too. Its keys are the manual's to describe.
type rulesFile struct {
	Queues map[string]map[string]any `json:"queues" minProperties:"1" doc:"By name, with the keys of a rules file."`
}

type rulesOutcome struct {
	Version  int      `json:"version" doc:"Of the rules now in force."`
	Ending   int      `json:"ending" doc:"How many waiting tickets the new rules end, or would."`
	DryRun   bool     `json:"dry_run,omitempty"`
	Warnings []string `json:"warnings,omitempty" doc:"What may not mean what its writer thinks."`
}

func (g *Gateway) rulesRoutes() {
	get := route{
		id: "getRules", pattern: "GET /v1/rules",
		summary: "Get the rules in force, with every key: as YAML if Accept asks for it.", file: true,
		params: []param{
			{name: "version", kind: "integer", least: 1, most: 1 << 31, summary: "Get this one of the last 100 instead."},
		},
		refusals: []domain.Code{domain.ErrNotFound},
	}
	g.document(get, plainJSON[0], reflect.TypeFor[rulesFile]())
	g.serve(get, g.getRules)
	serveJSON(g, route{
		id: "changeRules", pattern: "PUT /v1/rules", summary: "Replace the rules on every node, with a file in YAML or JSON.",
		params: []param{
			{name: "If-Match", kind: "string", header: true,
				summary: "The ETag of the rules that these were made from, or a list."},
			{name: "dry_run", kind: "boolean", summary: "Only check them, and count the tickets that would end."},
		},
		body: reflect.TypeFor[rulesFile](), bulk: true, file: true, refusals: []domain.Code{domain.ErrStaleRules},
	}, g.putRules)
}

// writeRules returns rules in YAML, and as they go into JSON.
func writeRules(rules domain.Rules) (text *bytes.Buffer, file rulesFile, err error) {
	text = new(bytes.Buffer)
	err = rules.WriteYAML(text)
	if err == nil {
		err = yaml.Unmarshal(text.Bytes(), &file)
	}
	return text, file, err
}

func (g *Gateway) getRules(r *request) error {
	rules, version, err := r.rules("version")
	if err != nil {
		return err
	}
	text, file, err := writeRules(rules)
	if err != nil {
		return err
	}
	header := r.w.Header()
	header["Etag"] = etag(version)
	header["Vary"] = []string{"Accept"}
	if strings.Contains(r.Header.Get("Accept"), "yaml") {
		header["Content-Type"] = []string{plainYAML}
		header["Cache-Control"] = noStore
		_, _ = text.WriteTo(r.w) // fails only if the client has gone
	} else {
		send(r.w, http.StatusOK, plainJSON, file)
	}
	return nil
}

func etag(version int) []string { return []string{`"` + strconv.Itoa(version) + `"`} }

func (g *Gateway) putRules(r *request) (out rulesOutcome, err error) {
	q := r.query()
	change := actors.RulesChange{DryRun: q.flag("dry_run", false)}
	if q.err != nil {
		return out, q.err
	}
	change.IfAnyVersion, err = versionsOf(r.Header.Values("If-Match"))
	if err != nil {
		return out, err
	}
	rules, err := readBody(r, func(_ *decode.Decoder, text []byte) (rules domain.Rules, err error) {
		rules, out.Warnings, err = domain.ReadRules(text)
		if wrong, ok := errors.AsType[*domain.Error](err); ok && lostLineBreaks(text) {
			wrong.Message += "; the body has no line breaks, so with curl use --data-binary in place of -d"
		}
		return rules, err
	})
	if err != nil {
		return out, err
	}
	outcome, err := g.engine.ChangeRules(r.Context(), rules, change)
	if err != nil {
		return out, err
	}
	out.Version = outcome.Version
	out.Ending = outcome.Ending
	out.DryRun = change.DryRun
	out.Warnings = append(out.Warnings, outcome.Warnings...)
	r.w.Header()["Etag"] = etag(out.Version)
	if !change.DryRun {
		g.meter.Reloaded(nil)
		g.options.Logger.Info("replaced the rules", "version", out.Version, "queues", rules.Names(), "warnings", out.Warnings)
	}
	return out, nil
}

// lostLineBreaks reports whether a text looks like indented YAML that was joined into one line.
func lostLineBreaks(text []byte) bool {
	return !bytes.Contains(text, []byte("\n")) && bytes.Contains(text, []byte("queues:  "))
}

// versionsOf reads the lines of an If-Match header. It returns no version if any will do.
func versionsOf(lines []string) ([]int, error) {
	list := strings.TrimSpace(strings.Join(lines, ","))
	if list == "" || list == "*" {
		return nil, nil
	}
	var versions []int
	for tag := range strings.SplitSeq(list, ",") {
		// A proxy that compresses makes a tag weak, and it still names one version.
		tag = strings.TrimPrefix(strings.TrimSpace(tag), "W/")
		if version, err := strconv.Atoi(strings.Trim(tag, `"`)); err == nil && version > 0 {
			versions = append(versions, version)
		}
	}
	if versions == nil {
		return nil, domain.ErrStaleRules.Errorf("%.40q has no ETag of GET /v1/rules", list).In("If-Match")
	}
	return versions, nil
}

// ReloadRules hands the rules that read returns to [actors.Engine.ReloadRules], and logs and counts the outcome.
// After an error the old rules stay.
func (g *Gateway) ReloadRules(ctx context.Context, read func() (domain.Rules, error)) {
	changed := false
	rules, err := read()
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, g.deadline)
		defer cancel()
		changed, err = g.engine.ReloadRules(ctx, rules)
	}
	g.meter.Reloaded(err)
	if err != nil {
		g.options.Logger.Error("keeping the old rules", "cause", err)
		return
	}
	inForce, version := g.engine.VersionedRules()
	g.options.Logger.Info("reloaded the rules", "file_changed", changed, "version", version, "queues", inForce.Names())
}
