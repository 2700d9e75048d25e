package gibbslib_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gibbs/gibbs/gibbslib"
)

func TestARecordIsNeverTakenForTheHeader(t *testing.T) {
	for _, text := range []string{
		"Ann Lee,ann@mail.org\nBob Ray,bob@mail.org\nCy Twombly,cy@mail.org\n",
		"Ann Lee,ann@mail.org\nBob Ray,\nCy Twombly,\n",
		"Ann Lee,ann at mail\nBob Smith,bob@mail.org\nCy Twombly,cy@mail.org\n",
		"Ngozi Adeyemi,Kansas City\nThandi Dube,Oslo\nAroha Ngata,Lima\n",
		"Ngozi,Adeyemi\nThandi,Dube\nAroha,Ngata\n",
		"ngozi\nthandi\naroha\n",
		"Ngozi Adeyemi\nThandi Dube\nAroha Ngata\n",
		"7590-VHVEG,yes\n5575-GNVDE,no\n3668-QPYBK,no\n",
		"+44 20 7946 0018,Leeds\n+44 20 7946 0777,York\n+44 20 7946 0123,Hull\n",
		"王伟,北京\n李娜,上海\n张敏,广州\n",
		"Ann Lee,,NA\nBob Smith,31,2.5\nCy Twombly,47,3.5\n",
		"Ann Lee,refused,2.5\nBob Smith,31,2.5\nCy Twombly,47,3.5\n",
		"Ann Lee,refused\nBob Smith,31\nCy Twombly,47\n",
		"refused,4.5,1.5,3\n7,2.5,8,1\n9,3.5,2,6\n",
		"Ann Lee,2000\nBob Smith,3500\nCy Twombly,900\n",
		"Ngozi Adeyemi,Zulu\n" + strings.Repeat("Thandi Dube,Xhosa\n", 30) + "Aroha Ngata,Xhosa\nTui Pomare,Xhosa\nEru Parata,Xhosa\n",
	} {
		df, format, err := gibbslib.ReadCSV(strings.NewReader(text), gibbslib.ReadOptions{})
		if !format.NoHeader && !errors.Is(err, gibbslib.ErrHeader) {
			t.Errorf("%q: the names are %q, and the error is %v", text, df.Names(), err)
		}
	}
}

func TestAHeaderAboveTextIsFound(t *testing.T) {
	for _, text := range []string{
		"name,email\nAnn Lee,ann@mail.org\nBob Ray,bob@mail.org\n",
		"First Name,Last Name\nNgozi,Adeyemi\nThandi,Dube\n",
		"Full Name,Home Town\nNgozi Adeyemi,New York\nThandi Dube,San Jose\n",
		"fruit,shade\nApple,Green\nBlood orange,Red\n",
		"FRUIT\nApple\nPear\n",
		"Fruit,Ripe\n" + strings.Repeat("Apple,Yes\nPear,No\n", 2),
		"Q1,Q2\nYes,No\nNo,No\nYes,Yes\nNo,Yes\n",
		"x,y\np,q\nr,s\n",
		"smoker,sex\nsmoker,male\nnon-smoker,female\nsmoker,male\nnon-smoker,female\n",
		"smoker,age\nsmoker,31\nnon-smoker,47\n",
		"Given Name,Years Worked\nNgozi Adeyemi,3\nThandi Dube,12\n",
		"Star Player,Goals\nNgozi Adeyemi,3\nThandi Dube,12\n",
		"Country Name,2019,2020\nSri Lanka,1.5,2\nNew Zealand,3,4\n",
	} {
		if _, format, err := gibbslib.ReadCSV(strings.NewReader(text), gibbslib.ReadOptions{}); err != nil || format.NoHeader {
			t.Errorf("%q: NoHeader is %v, and the error is %v", text, format.NoHeader, err)
		}
	}
}
