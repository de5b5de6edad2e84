package harness

import (
	"encoding/json"
	"io"

	"github.com/muster/muster/bench/internal/periods"
	"github.com/muster/muster/domain"
)

// A ServiceReport is a service's own report, to be written as an experiment's is.
type ServiceReport struct {
	*Result
	report domain.Report
}

// ShowReport takes a report, and the query that it answers. Its JSON is the service's own.
func ShowReport(query domain.ReportQuery, report domain.Report) ServiceReport {
	overview, detail := periods.Sections(query, report)
	result := resultOf("Muster report", overview, detail)
	result.text = resultOf("", detail, overview).text // a terminal shows the end
	result.json = reportJSON{report}
	return ServiceReport{result, report}
}

// WriteCSV prints the rows, and no total.
func (r ServiceReport) WriteCSV(w io.Writer) error { return periods.Rows(r.report).WriteCSV(w) }

type reportJSON struct{ report domain.Report }

func (r reportJSON) MarshalJSON() ([]byte, error) { return json.Marshal(r.report) }
