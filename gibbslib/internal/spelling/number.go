package spelling

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// NumberStyle is how a column spells its numbers. The zero value is plain.
type NumberStyle struct {
	MinDecimals    int    // zeros are added up to this many
	Comma          bool   // the decimal mark is a comma
	Group          string // between thousands
	Prefix, Suffix string // a currency, a percent sign or a unit
	Minus          string // "−", or one of the two constants below; "" is a leading hyphen
	Plus           bool   // positive numbers have a sign

	Exponent     string // "e" or "E" if very small and very large numbers have one
	Scientific   bool   // every number has an exponent
	BareExponent bool   // 1e-9 and 1e9, not 1e-09 and 1e+09
}

const (
	minusBrackets = "()"
	minusTrailing = "after"
)

// numeral is one number as it was written.
type numeral struct {
	value                        float64
	whole, decimals              int // digits before and after the decimal mark
	leadingZero, plus            bool
	padded                       bool // its last decimal is 0
	group, prefix, suffix, minus string
	exponent                     string // such as "e-09"
}

// scan reads text as a number whose decimal mark is a point, or else a comma.
func (n *numeral) scan(text string, comma bool) bool {
	*n = numeral{}
	return n.scanPlain(text, comma) || strings.ContainsAny(text, "0123456789") && n.scanDressed(text, comma)
}

// scanPlain reads a sign, digits, decimals and an exponent.
func (n *numeral) scanPlain(text string, comma bool) bool {
	mark := byte('.')
	if comma {
		mark = ','
	}
	var mantissa uint64
	i := 0
	digits := func() int {
		start := i
		for ; i < len(text) && IsDigit(text[i]); i++ {
			mantissa = mantissa*10 + uint64(text[i]-'0')
		}
		return i - start
	}
	if text != "" && (text[0] == '-' || text[0] == '+') {
		n.plus = text[0] == '+'
		i++
	}
	n.whole, n.decimals, n.padded = digits(), 0, false
	n.leadingZero = n.whole > 1 && text[i-n.whole] == '0'
	if i < len(text) && text[i] == mark {
		i++
		n.decimals = digits()
		n.padded = n.decimals > 0 && text[i-1] == '0'
	}
	switch count := n.whole + n.decimals; {
	case count == 0 || len(text) > MaxDecimals:
		return false
	case i == len(text) && count <= 15: // both are exact, so the quotient is correctly rounded
		n.value = float64(mantissa) / math.Pow10(n.decimals)
		if text[0] == '-' {
			n.value = -n.value
		}
		return true
	case i < len(text) && (text[i]|0x20 != 'e' || strings.Contains(text, "_")):
		return false
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	n.value, n.exponent = value, text[i:]
	return err == nil
}

// dressed matches a number with thousands separators, a currency, a unit or an unusual sign.
var dressed = regexp.MustCompile(`^(\(?)([-−+]?)((?:[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF)\p{Zs}?)?([-−]?)` +
	`(\d(?:[\d.,'’\p{Zs}]*\d)?)(\p{Zs}?[%‰°\p{Sc}\pL][\pL/²³]{0,9})?(-?)(\)?)$`)

var (
	pointGroups = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d\d)*(?:([,'’\p{Zs}])\d{3})+(?:\.\d+)?$`)
	commaGroups = regexp.MustCompile(`^[1-9]\d{0,2}(?:([.'’\p{Zs}])\d{3})+(?:,\d+)?$`)
)

func (n *numeral) scanDressed(text string, comma bool) bool {
	m := dressed.FindStringSubmatch(text)
	if m == nil {
		return false
	}
	open, sign, body, after, closing := m[1], m[2]+m[4], m[5], m[7], m[8]
	groups := pointGroups
	if comma {
		groups = commaGroups
	}
	*n = numeral{prefix: m[3], suffix: m[6]}
	if g := groups.FindStringSubmatch(body); g != nil {
		n.group, body = g[1], strings.ReplaceAll(body, g[1], "")
	}
	if !n.scanPlain(body, comma) {
		return false
	}
	switch open + sign + after + closing {
	case "", "+":
		n.plus = sign == "+"
		return true
	case "()":
		n.minus = minusBrackets
	case "−":
		n.minus = sign
	case "-":
		if after != "" {
			n.minus = minusTrailing
		}
	default:
		return false
	}
	n.value = -n.value
	return true
}

// Parse reads a user's number, in this style or plain.
func (s *NumberStyle) Parse(text string) (float64, bool) {
	var n numeral
	ok := n.scan(text, s.Comma) || n.scan(text, false)
	unit := strings.TrimSpace(n.suffix)
	return n.value, ok && (unit == "" || unit == strings.TrimSpace(s.Suffix))
}

// Append spells v with at most the given number of decimals.
func (s *NumberStyle) Append(dst []byte, v float64, decimals int) []byte {
	size := math.Abs(v)
	if s.Exponent != "" && (s.Scientific || size != 0 && size < 1e-4 || size >= 1e15) {
		return s.appendScientific(dst, v)
	}
	var buffer [40]byte
	if decimals > exactPower || size*math.Pow10(decimals) >= scaleLimit {
		if v == 0 {
			v = 0 // not -0
		}
		return s.AppendDigits(dst, strconv.AppendFloat(buffer[:0], v, 'f', -1, 64))
	}
	// The usual case, several times faster than strconv: write the digits backwards.
	scaled := uint64(math.Round(size * math.Pow10(decimals)))
	negative := v < 0 && scaled != 0
	for ; decimals > 0 && scaled%10 == 0; decimals-- {
		scaled /= 10
	}
	i := len(buffer)
	for place := -decimals; place <= 0 || scaled > 0; place++ {
		if place == 0 && decimals > 0 {
			i--
			buffer[i] = '.'
		}
		i--
		buffer[i], scaled = '0'+byte(scaled%10), scaled/10
	}
	if negative {
		i--
		buffer[i] = '-'
	}
	return s.AppendDigits(dst, buffer[i:])
}

func (s *NumberStyle) appendScientific(dst []byte, v float64) []byte {
	var buffer [32]byte
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], v, 'e', -1, 64), []byte("e"))
	plain := NumberStyle{Comma: s.Comma, Plus: s.Plus}
	if s.Scientific {
		plain.MinDecimals = s.MinDecimals
	}
	dst = append(plain.AppendDigits(dst, mantissa), s.Exponent...)
	if s.BareExponent {
		power, _ := strconv.Atoi(string(exponent))
		return strconv.AppendInt(dst, int64(power), 10)
	}
	return append(dst, exponent...)
}

// AppendDigits dresses a plain number such as -1234.5.
func (s *NumberStyle) AppendDigits(dst, plain []byte) []byte {
	negative, end := plain[0] == '-', ""
	switch {
	case negative && s.Minus == minusBrackets:
		dst, end = append(dst, '('), ")"
	case negative && s.Minus == minusTrailing:
		end = "-"
	case negative:
		dst = append(dst, cmp.Or(s.Minus, "-")...)
	case s.Plus:
		dst = append(dst, '+')
	}
	if negative {
		plain = plain[1:]
	}
	if s.Prefix != "" {
		dst = append(dst, s.Prefix...)
	}
	whole := 0
	for whole < len(plain) && plain[whole] != '.' {
		whole++
	}
	for i, digit := range plain[:whole] {
		if s.Group != "" && i > 0 && (whole-i)%3 == 0 {
			dst = append(dst, s.Group...)
		}
		dst = append(dst, digit)
	}
	if decimals := plain[min(whole+1, len(plain)):]; len(decimals) > 0 || s.MinDecimals > 0 {
		mark := byte('.')
		if s.Comma {
			mark = ','
		}
		dst = append(append(dst, mark), decimals...)
		for range s.MinDecimals - len(decimals) {
			dst = append(dst, '0')
		}
	}
	if s.Suffix != "" || end != "" {
		dst = append(append(dst, s.Suffix...), end...)
	}
	return dst
}

// numberReader reads the cells of one column and learns their style.
type numberReader struct {
	style             NumberStyle
	count, scientific int
	unsigned          int  // positive numbers without a plus
	fractional        bool // some number has decimals or an exponent
	dressed           bool // some number is more than a sign and digits
	code              bool // some number starts as only a code or a phone number does

	padded, bare [exactPower]int // by count of decimals: the numbers whose last is 0, and the others
}

func newNumberReader(cells []string, comma bool) *numberReader {
	// The unit must be the same throughout, or 5k would pass for 5.
	units := Tally{}
	var n numeral
	for _, cell := range Sample(cells, 9) {
		if n.scan(cell, comma) {
			units[n.suffix]++
		}
	}
	return &numberReader{style: NumberStyle{Comma: comma, Suffix: units.Commonest(), MinDecimals: MaxDecimals}}
}

func (r *numberReader) read(text string) (float64, bool) {
	var n numeral
	s := &r.style
	if !n.scan(text, s.Comma) || n.suffix != s.Suffix && strings.TrimSpace(n.suffix) != strings.TrimSpace(s.Suffix) {
		return 0, false
	}
	if n.prefix != "" || n.suffix != "" || n.group != "" || n.minus != "" {
		if s.Prefix != "" && n.prefix != "" && strings.TrimSpace(n.prefix) != strings.TrimSpace(s.Prefix) {
			return 0, false
		}
		s.Prefix, s.Group, s.Minus = cmp.Or(s.Prefix, n.prefix), cmp.Or(s.Group, n.group), cmp.Or(s.Minus, n.minus)
		r.dressed = true
	}
	if n.exponent != "" {
		r.scientific++
		s.Exponent = n.exponent[:1]
		s.BareExponent = s.BareExponent || len(n.exponent) < len("e+00")
	}
	if n.value > 0 && !n.plus {
		r.unsigned++
	}
	r.count++
	s.Plus = s.Plus || n.plus
	s.MinDecimals = min(s.MinDecimals, n.decimals)
	if n.decimals < exactPower && n.padded {
		r.padded[n.decimals]++
	} else if n.decimals < exactPower {
		r.bare[n.decimals]++
	}
	r.fractional = r.fractional || n.decimals > 0 || n.exponent != ""
	r.code = r.code || n.leadingZero || n.plus && n.whole >= 8
	return n.value, true
}

// marked reports whether the decimal mark made any difference.
func (r *numberReader) marked() bool {
	return r.fractional || r.style.Group == "," || r.style.Group == "."
}

func (r *numberReader) finalStyle() NumberStyle {
	s := r.style
	s.Plus = s.Plus && r.unsigned == 0
	s.Scientific = 10*r.scientific > 9*r.count
	// Pad as most cells do, so that one 3 among 3.50 and 4.00 does not strip them all.
	most, tooShort := 0, 0
	for decimals, padded := range r.padded {
		if kept := padded - tooShort; kept > most {
			s.MinDecimals, most = decimals, kept
		}
		tooShort += r.bare[decimals]
	}
	return s
}
