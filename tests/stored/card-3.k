*KEYWORD
$ FLC (simulated) of DP800 by network
$ neckline-output:card 3c5a2976312e
$ Thickness: 1 mm
$ Batch: C-17
$ Method: network. The strains are for the outer surface
$ The batch is rejected. Reference: _reference.csv_. Tolerance in major 
$ strain: 0.03.
$ The points of the tests lie at true minor strains from -0.176 to 0.272
$ Lower curve: 90 % of specimens neck above it (confidence 95 %)
$ The end points lie outside the tested range. They are cautious estimates
$ The curve has fewer than 5 geometries.
$ The curve uses only 1 or 2 specimens for S030 S100 S245. At least 3 are 
$ recommended.
$ Specimens of S245 cracked without a neck. The curve uses their last strain 
$ before the crack.
$ For LCFLD of MAT_ADD_EROSION and MAT_039. Not for ICFLD of MAT_037
$ Minor and major engineering strain in %
*DEFINE_CURVE
$     LCID      SIDR       SFA       SFO      OFFA      OFFO    DATTYP     LCINT
         1         0       1.0       1.0       0.0       0.0         0         0
            -20.2266             54.6286
            -16.1365             50.8108
              2.5602             14.4199
             31.2889             21.2513
             38.0202             21.2513
*END
