package lexicon

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for name, want := range map[string]string{
		"customerID": "customer id", "customer_id": "customer id", "customerid": "customer id",
		"Patientennummer": "patient nummer", "Prénom": "prenom", "Order #": "order no", "paid": "paid",
	} {
		if got := strings.Join(Split(name), " "); got != want {
			t.Errorf("%q is cut into %q, want %q", name, got, want)
		}
	}
}

func TestSignalOf(t *testing.T) {
	for name, want := range map[string]Signal{
		"x": Silent, "patient_count": Measure, "number of patients": Measure, "product_name": Thing, "store_id": Code,
		"room_number": Numbered, "created_by": Person, "name": AnyName, "visit_id": AnyID, "name of patient": Personal,
		"patient_no": PrivateID, "phone": Contact,
	} {
		if got := SignalOf(name); got != want {
			t.Errorf("%q gives signal %d, want %d", name, got, want)
		}
	}
}
