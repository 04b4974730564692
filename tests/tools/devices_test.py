"""Devices that DEFG cannot use, or can use only in part. The shim disguises one of PoCL's two."""

import os

from workspace import DEFGC, Workspace

PROGRAM = os.environ["OBSERVED"]
TWO_DEVICES = {"LD_PRELOAD": os.environ["SHIM"], "POCL_DEVICES": "pthread pthread cpu cpu"}
CAUSES = {
    "old": "it has OpenCL 1.0, and DEFG needs 1.2",
    "no-compiler": "it has no compiler",
    "big-endian": "it is big-endian",
    "embedded": "it has the embedded profile, without 64-bit integers",
}


class Devices(Workspace):
    def pocl_lines(self, **environment):
        listing = self.call(DEFGC, "devices", **TWO_DEVICES, **environment).stdout
        return [line for line in listing.splitlines() if "(Portable Computing Language)" in line]

    def test_an_unusable_device_is_marked_passed_over_and_refused(self):
        for defect, cause in CAUSES.items():
            with self.subTest(defect):
                first, second = self.pocl_lines(SHIM_DEFECT=defect)
                self.assertIn(f"[unusable: {cause}", first)
                self.assertNotIn("unusable", second)

                setting = {**TWO_DEVICES, "SHIM_DEFECT": defect}
                self.call(PROGRAM, DEFG_DEVICES="portable", SHIM_COUNTS="counts", **setting)
                self.assertIn("contexts 1\n", self.read("counts"))
                self.assertIn(f"cannot be used, as {cause}",
                              self.refusal(PROGRAM, DEFG_DEVICES=first.split()[0], **setting))

    def test_with_no_usable_device_the_cause_is_given(self):
        self.assertIn("cannot be used, as its platform has OpenCL 1.1",
                      self.refusal(PROGRAM, SHIM_DEFECT="old-platform", **TWO_DEVICES))

    def test_a_build_that_pocl_drops_is_tried_again_but_not_for_ever(self):
        setting = {**TWO_DEVICES, "DEFG_DEVICES": "portable"}
        self.assertEqual(self.call(PROGRAM, SHIM_LOST_BUILDS="3", **setting).stdout,
                         self.call(PROGRAM, **setting).stdout)
        self.assertIn("does not build", self.refusal(PROGRAM, SHIM_LOST_BUILDS="1000", **setting))

    def test_narrow_addresses_limit_the_memory(self):
        line = self.pocl_lines(SHIM_ADDRESS_BITS="32")[0]
        self.assertRegex(line, r", (([0-3](\.\d+)?|4(\.0+)?) GiB|[\d.]+ MiB), 32-bit addresses")
