#pragma once

// Every constant that decides where a test cracks, which points are trusted, and when a method gives no limit.
// Strains are true, and lengths are undeformed. "Simulated" marks a value that was chosen on damaged simulated
// recordings. docs/validation.md says how much each of them matters.

namespace neckline::forming {

// Single points

/// Of the spacing. A falsely matched point lies this far from the middle of each pair of opposite neighbours, and
/// at least the second share as far from the nearest middle as from the farthest. Beside a neck that share is a
/// seventh.
inline constexpr double kOutlierDistance = 0.12, kOutlierEvenness = 0.35;
/// Of the sheet's displacement. A point that moves less stands still, as a wall behind the specimen does.
inline constexpr double kStillShare = 0.01;
/// Of all points. The middle of a specimen that is pulled both ways holds fewer that stand still.
inline constexpr double kWallShare = 0.04;

// The crack, and false strains

/// A step is sudden if it is this many times as fast as those before. A neck speeds up less between two stages.
inline constexpr double kSuddenFactor = 4;
/// Major strain. The cracks in the measured tests jump by more.
inline constexpr double kCrackJump = 0.08;
/// Thinning. It is more than a moving band adds in one step, and more than springs back.
inline constexpr double kFalseStep = 0.04;
/// A false step is also this many times the noise of the steps before. Simulated.
inline constexpr double kOverNoise = 2.5;
/// The share of that noise which is remembered after each step, since wrinkles come and go. Simulated.
inline constexpr double kNoiseMemory = 0.95;
/// Steps. The first ones may span most of the test, so they are not judged.
inline constexpr int kFirstJudgedStep = 3;
/// mm. "The sheet around" a place reaches this far, which is twice as far as the flanks.
inline constexpr double kAroundMm = 6;
/// Major strain. A sheet that strains by this much after a supposed crack still carries load. Simulated.
inline constexpr double kLoadedStrain = 0.005;
/// mm², and grid nodes. Smaller holes are the points that every correlation drops.
inline constexpr double kLeastHoleMm2 = 2;
inline constexpr int kLeastHoleNodes = 4;
/// Of the field's highest value. A sheet cracks where its thinning rate has the first share, or its thinning the
/// second. Simulated.
inline constexpr double kFastShare = 0.6, kThinnestShare = 0.95;
/// Median strain. A jump of the whole field by 0.003 can delay an onset by 0.03. The measured tests stay under
/// 0.0004.
inline constexpr double kFieldJump = 0.002;
/// Major strain. A history that falls back by this much has lost its point to the crack, as the measured ones do.
inline constexpr double kCrackFall = 0.03;

// Holes that hide the neck

/// Of the core's thinning rate. Where a hole's rim thins this fast, the true core may lie inside. Simulated.
inline constexpr double kRimShare = 0.85;
/// A core or a flank is not seen if it has lost more than this share of its area. Simulated.
inline constexpr double kLostShare = 0.4;
/// mm. The outline of the field wears away by this much in the measured tests.
inline constexpr double kOutlineMm = 1.4;

// Refusals

/// No sheet stretches twentyfold. Larger strains are per cent read as fractions, or the like.
inline constexpr double kMostStrain = 3;
/// mm. Punches have radii of 25 to 100 mm. A blank that is bowed by its coil or its clamps has one of 500 mm or
/// more.
inline constexpr double kFlattestDomeMm = 250;
/// mm. The sheets on which `network` was trained.
inline constexpr double kThinnestMm = 0.4, kThickestMm = 4;
/// mm. Points further apart than the first blur a neck. With the second, the flanks lie on the core's neighbours.
inline constexpr double kCoarseMm = 1.05, kCoarsestMm = 1.6;
/// The flanks' share of the core's rate. The sharpest neck stays under it, even on the coarsest grid.
inline constexpr double kEvenRatio = 0.6;
/// Major strain of the core. Over less, the spans of the network's frames do not differ.
inline constexpr double kLeastGrowth = 0.05;
/// Minor over major strain. Below it the sheet is sheared or drawn, and hardly thins.
inline constexpr double kLowestStrainRatio = -0.8;
/// Of the core's rate. The noisiest frames on which `network` was trained.
inline constexpr double kMostNoise = 0.1;
/// mm, of a Gaussian filter. A wider one can hide a young neck, or delay its onset. Simulated.
inline constexpr double kSmoothMm = 0.7;
/// Per mm² of that filter: how much it raises the flanks' share beside a Gaussian neck that just meets the rule.
inline constexpr double kRatioPerMm2 = 0.17;
/// Major strain. A whole neck can form in a longer step. No filter may delay an onset by more.
inline constexpr double kLongStep = 0.02;
/// Major strain. An onset in a longer step cannot be placed. Simulated.
inline constexpr double kLongestStepAtOnset = 0.08;
/// Of the field's greatest thinning. A core with less may be a wrinkle or a false match. Simulated.
inline constexpr double kLeastShareOfPeak = 0.7;
/// Major strain between the network's onset and the measured one. Several times the network's usual error.
inline constexpr double kMostDisagreement = 0.06;
/// Major strain since the onset. A moving band leaves a place before it has added this much.
inline constexpr double kLeastStay = 0.05;

// Warnings

/// The standard deviation of major strain, and the share of lost points, in the worst recordings that the shipped
/// models were trained on.
inline constexpr double kNoisyStrain = 0.005, kManyLost = 0.1;

}  // namespace neckline::forming
