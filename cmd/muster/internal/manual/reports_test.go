package manual

import "testing"

func TestTheFieldsOfAReportAreListed(t *testing.T) {
	section := readPage(t, "reports.md").section(t, "What a row counts")
	section.agree(t, section.listed("field"), readDescription(t).fields("ReportRow"))
}
