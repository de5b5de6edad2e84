package gateway

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/wI2L/jsondiff"
)

// A changeList is the difference between two versions of the rules, for the dashboard.
type changeList struct {
	Changes []change `json:"changes"`
}

// A change is to one key, or with none to a whole queue. From is empty for what was added, and To for what was removed.
type change struct {
	Queue string `json:"queue"`
	Key   string `json:"key"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
}

func (r *request) changes() (changeList, error) {
	from, err := r.queuesOf("from")
	if err != nil {
		return changeList{}, err
	}
	to, err := r.queuesOf("to")
	if err != nil {
		return changeList{}, err
	}
	patch, err := jsondiff.Compare(from, to, jsondiff.LCS())
	return changeList{listed(each(patch, changeOf))}, err
}

func (r *request) queuesOf(param string) (map[string]map[string]any, error) {
	rules, _, err := r.rules(param)
	if err != nil {
		return nil, err
	}
	_, file, err := writeRules(rules)
	return file.Queues, err
}

var unescapeStep = strings.NewReplacer("~1", "/", "~0", "~")

// changeOf spells a JSON Pointer as errors in the rules spell a key: constraints[1].cost.
func changeOf(op jsondiff.Operation) change {
	steps := each(strings.Split(op.Path, "/")[1:], unescapeStep.Replace)
	var key strings.Builder
	for _, step := range steps[1:] {
		if _, err := strconv.Atoi(step); err == nil {
			key.WriteString("[" + step + "]")
		} else if step != "-" { // which is the end of a list
			key.WriteString("." + step)
		}
	}
	return change{steps[0], strings.TrimPrefix(key.String(), "."), shown(op.OldValue), shown(op.Value)}
}

// shown is a text as it is, nothing for nil, and any other value as JSON.
func shown(value any) string {
	if text, _ := value.(string); text != "" || value == nil {
		return text
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it came from JSON
	return strings.TrimSpace(text.String())
}
