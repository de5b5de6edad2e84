package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
)

// changes are the writer's statements that return no rows. They go straight to the driver, since a ticket takes
// about ten, and database/sql would make a new list of the arguments for each.
type changes struct {
	prepared  map[string]driver.Stmt // by their text
	arguments []driver.NamedValue
}

// run returns how many rows a statement changed.
func (c *changes) run(conn driver.Conn, text string, args []any) (int64, error) {
	if c.prepared[text] == nil {
		statement, err := conn.Prepare(text)
		if err != nil {
			return 0, err
		}
		c.prepared[text] = statement
	}
	c.arguments = c.arguments[:0]
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return 0, err
		}
		c.arguments = append(c.arguments, driver.NamedValue{Ordinal: i + 1, Value: value})
	}
	defer clear(c.arguments)
	result, err := c.prepared[text].(driver.StmtExecContext).ExecContext(context.Background(), c.arguments)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (c *changes) close() (err error) {
	for text, statement := range c.prepared {
		err = errors.Join(err, statement.Close())
		delete(c.prepared, text)
	}
	return err
}
