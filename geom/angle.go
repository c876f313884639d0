package geom

import "math"

// Taylor coefficients, highest power first, as polynomials in x². They are evaluated in float64,
// and are long enough for float32 on the ranges that SinCos and Atan2 reduce to.
var (
	sinSeries  = [...]float64{1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1}
	cosSeries  = [...]float64{-1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2, 1}
	atanSeries = [...]float64{1.0 / 17, -1.0 / 15, 1.0 / 13, -1.0 / 11, 1.0 / 9, -1.0 / 7, 1.0 / 5, -1.0 / 3, 1}
)

func horner(series []float64, x float64) float64 {
	sum := series[0]
	for _, c := range series[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}

// maxAngle is where neighbouring float32 values lie so far apart that they name no direction.
const maxAngle = 1 << 30

// SinCos returns the sine and cosine of a. NaN, infinities and angles past ±2³⁰ count as 0.
func SinCos(a float32) (sin, cos float32) {
	if !(a > -maxAngle && a < maxAngle) {
		return 0, 1
	}
	quarters := math.Floor(float64(float64(a)*(2/math.Pi)) + 0.5)
	x := float64(a) - float64(quarters*(math.Pi/2))
	s, c := float32(x*horner(sinSeries[:], x*x)), float32(horner(cosSeries[:], x*x))
	switch int64(quarters) & 3 {
	case 1:
		return c, -s
	case 2:
		return -s, -c
	case 3:
		return -c, s
	}
	return s, c
}

// Atan2 returns the angle of the point (x, y) from the x axis, in [-π, π]. It is 0 for the origin
// and where either argument is NaN.
func Atan2(y, x float32) float32 {
	ax, ay := math.Abs(float64(x)), math.Abs(float64(y))
	if !(ax+ay > 0) {
		return 0
	}
	t := 1.0 // also for two infinities
	if ax != ay {
		t = min(ax, ay) / max(ax, ay)
	}
	a := 0.0
	if t > math.Sqrt2-1 {
		a, t = math.Pi/4, (t-1)/(t+1)
	}
	a += float64(t * horner(atanSeries[:], t*t))
	if ay > ax {
		a = math.Pi/2 - a
	}
	if x < 0 {
		a = math.Pi - a
	}
	if y < 0 {
		a = -a
	}
	return float32(a)
}

// WrapAngle returns the same angle in [-π, π). NaN, infinities and angles past ±2³⁰ count as 0.
func WrapAngle(a float32) float32 {
	if a >= -math.Pi && a < math.Pi {
		return a
	}
	if !(a > -maxAngle && a < maxAngle) {
		return 0
	}
	turns := math.Floor(float64(float64(a)*(0.5/math.Pi)) + 0.5)
	a = float32(float64(a) - float64(turns*(2*math.Pi)))
	if a >= math.Pi || a < -math.Pi {
		return -math.Pi
	}
	return a
}

// Direction returns the unit vector that a yaw and a pitch aim along.
func Direction(yaw, pitch float32) Vec3 {
	sy, cy := SinCos(yaw)
	sp, cp := SinCos(pitch)
	return Vec3{float32(sy * cp), sp, float32(cy * cp)}
}

// Angles returns the yaw and pitch that aim along v, which may have any length.
func (v Vec3) Angles() (yaw, pitch float32) {
	return Atan2(v.X, v.Z), Atan2(v.Y, Vec3{X: v.X, Z: v.Z}.Len())
}

// Turn rotates v about the Y axis, from the model space of something with that yaw to the world.
func (v Vec3) Turn(yaw float32) Vec3 {
	s, c := SinCos(yaw)
	return Vec3{float32(v.X*c) + float32(v.Z*s), v.Y, float32(v.Z*c) - float32(v.X*s)}
}
