package load

import (
	"bufio"
	"context"
	"net/http"
	"strconv"
	"strings"
)

// usage is what the service's process has spent. Its metrics have that on Linux, and elsewhere it may be zero.
type usage struct{ cpuSeconds, writtenBytes float64 }

func (u usage) since(before usage) usage {
	return usage{u.cpuSeconds - before.cpuSeconds, u.writtenBytes - before.writtenBytes}
}

func (c *client) usage(ctx context.Context) (u usage, err error) {
	response, err := c.open(ctx, http.MethodGet, "/metrics", nil)
	if err != nil {
		return u, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return u, refusal(response)
	}
	wanted := map[string]*float64{
		"process_cpu_seconds_total":              &u.cpuSeconds,
		"process_io_storage_written_bytes_total": &u.writtenBytes,
	}
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		name, value, _ := strings.Cut(lines.Text(), " ")
		if wanted[name] == nil {
			continue
		}
		*wanted[name], err = strconv.ParseFloat(value, 64)
		if err != nil {
			return u, err
		}
	}
	return u, lines.Err()
}
