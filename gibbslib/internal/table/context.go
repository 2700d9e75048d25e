package table

// A Context marks a column whose cell is supplied before the rest of its row is drawn.
// The zero value is a column that is drawn.
type Context struct {
	Role Role
	Of   int // the column that it tells of, for the roles from Previous on
	// IsClock marks the drawn column that a subject's rows are in order of.
	IsClock bool
}

// A Role is what a supplied column says.
type Role uint8

// The roles. Rules are sought with the columns up to Previous.
const (
	Drawn    Role = iota
	Given         // one of the table's own, such as one that a subject's rows share
	Count         // how many rows the subject has, or has after this one
	Position      // how many of the subject's rows come before
	Previous      // the latest value that those hold
	Usual         // the one that they hold most
	Deadline      // the latest time that leaves room for the rows to come
	Level         // the subject's own, which any column's forest may use
	Pace          // the time that is left, shared out among the rows that are
	Hint          // what only that column's forest may use
)

// Supplied reports whether the column has a context's role.
func (c Context) Supplied() bool { return c.Role != Drawn }

// Informs reports whether a supplied column is a predictor of column j.
func (c Context) Informs(j int) bool {
	return c.Supplied() && (c.Role <= Previous || c.Role == Level || c.Of == j)
}
