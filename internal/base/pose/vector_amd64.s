//go:build !purego

#include "textflag.h"
#include "go_asm.h"

// Each routine mirrors its twin in portable.go operation for operation. Fused multiply-adds and
// approximate reciprocals would change the bits, so there are none.

DATA one<>+0(SB)/4, $0x3f800000
GLOBL one<>(SB), RODATA|NOPTR, $4
DATA signBit<>+0(SB)/4, $0x80000000
GLOBL signBit<>(SB), RODATA|NOPTR, $4
DATA tiny<>+0(SB)/4, $0x21800000
GLOBL tiny<>(SB), RODATA|NOPTR, $4

// While an input is read, R11 is its ranges for the block, SI and DX its two frames, Y12 their weights,
// and AX where a part starts.
#define INPUT \
	MOVQ         Input_ranges(R10), R11; \
	ADDQ         R12, R11;               \
	MOVQ         Input_from(R10), SI;    \
	MOVQ         Input_to(R10), DX;      \
	VPBROADCASTD Input_weights(R10), Y12

// VALUE turns a channel's numbers from both frames, interleaved, into its values.
#define VALUE(channel, v) \
	VPMADDWD  Y12, v, v;                           \
	VCVTDQ2PS v, v;                                \
	VMULPS    (ranges_step+channel*32)(R11), v, v; \
	VADDPS    (ranges_middle+channel*32)(R11), v, v

// PAIR reads two channels, which lie at an offset in the part.
#define PAIR(offset, c, d, first, second) \
	VMOVDQU    offset(SI)(AX*2), Y14; \
	VMOVDQU    offset(DX)(AX*2), Y15; \
	VPUNPCKLWD Y15, Y14, first;       \
	VPUNPCKHWD Y15, Y14, second;      \
	VALUE(c, first);                  \
	VALUE(d, second)

// PART goes to a label if a part is still.
#define PART(part, still) \
	MOVLQSX (ranges_starts+part*4)(R11), AX; \
	TESTQ   AX, AX;                          \
	JS      still

#define MIDDLE(channel, v) VMOVUPS (ranges_middle+channel*32)(R11), v

#define ROTATION(still, done, x, y, z, w) \
	PART(0, still);       \
	PAIR(0, 0, 1, x, y);  \
	PAIR(32, 2, 3, z, w); \
	JMP done;             \
still:                    \
	MIDDLE(0, x);         \
	MIDDLE(1, y);         \
	MIDDLE(2, z);         \
	MIDDLE(3, w);         \
done:

#define VECTOR(part, c, d, e, still, done, x, y, z) \
	PART(part, still);           \
	PAIR(0, c, d, x, y);         \
	VPMOVZXWD 32(SI)(AX*2), Y14; \
	VPMOVZXWD 32(DX)(AX*2), z;   \
	VPSLLD    $16, z, z;         \
	VPOR      Y14, z, z;         \
	VALUE(e, z);                 \
	JMP       done;              \
still:                           \
	MIDDLE(c, x);                \
	MIDDLE(d, y);                \
	MIDDLE(e, z);                \
done:

// MIX adds Y11 of a sample to what Y10 keeps of the mix so far.
#define MIX(sample, old, acc) \
	VMULPS Y11, sample, sample; \
	VMULPS old, Y10, acc;       \
	VADDPS sample, acc, acc

#define MIXSTORED(sample, channel) \
	MIX(sample, (channel*32)(DI), Y14); \
	VMOVUPS Y14, (channel*32)(DI)

// func blendVector(dst *Block, blocks int, inputs *Input, count int)
//
// Y0 to Y6 hold one block's rotation and translation while every input is mixed into them. There
// are no registers left for its scale.
TEXT ·blendVector(SB), NOSPLIT, $0-32
	MOVQ  dst+0(FP), DI
	MOVQ  blocks+8(FP), CX
	MOVQ  inputs+16(FP), R8
	MOVQ  count+24(FP), R9
	IMULQ $Input__size, R9
	ADDQ  R8, R9             // the end of the inputs
	XORQ  R12, R12           // the block's offset in the ranges
	XORQ  BX, BX             // and in a mask

block:
	MOVQ    R8, R10
	INPUT
	ROTATION(firstTurnStill, firstTurned, Y0, Y1, Y2, Y3)
	VECTOR(1, 4, 5, 6, firstMoveStill, firstMoved, Y4, Y5, Y6)
	VECTOR(2, 7, 8, 9, firstScaleStill, firstScaled, Y7, Y8, Y9)
	VMOVUPS Y7, 224(DI)
	VMOVUPS Y8, 256(DI)
	VMOVUPS Y9, 288(DI)
	MOVL    AX, R13
	SUBL    $const_unscaled, R13 // zero while every input so far is unscaled

input:
	ADDQ         $Input__size, R10
	CMPQ         R10, R9
	JAE          store
	INPUT
	VBROADCASTSS Input_Weight(R10), Y11
	MOVQ         Input_Mask(R10), AX
	TESTQ        AX, AX
	JZ           weigh
	VMULPS       (AX)(BX*1), Y11, Y11

weigh:
	VBROADCASTSS one<>(SB), Y10
	VSUBPS       Y11, Y10, Y10
	VECTOR(1, 4, 5, 6, moveStill, moved, Y7, Y8, Y9)
	MIX(Y7, Y4, Y4)
	MIX(Y8, Y5, Y5)
	MIX(Y9, Y6, Y6)
	MOVL         (ranges_starts+8)(R11), AX
	SUBL         $const_unscaled, AX
	ORL          AX, R13
	JZ           turn
	VECTOR(2, 7, 8, 9, scaleStill, scaled, Y7, Y8, Y9)
	MIXSTORED(Y7, 7)
	MIXSTORED(Y8, 8)
	MIXSTORED(Y9, 9)

turn:
	ROTATION(turnStill, turned, Y7, Y8, Y9, Y13)
	VMULPS       Y7, Y0, Y12
	VMULPS       Y8, Y1, Y14
	VADDPS       Y14, Y12, Y12
	VMULPS       Y9, Y2, Y14
	VMULPS       Y13, Y3, Y15
	VADDPS       Y15, Y14, Y14
	VADDPS       Y14, Y12, Y12
	VBROADCASTSS signBit<>(SB), Y14
	VANDPS       Y14, Y12, Y12
	VXORPS       Y12, Y11, Y11
	MIX(Y7, Y0, Y0)
	MIX(Y8, Y1, Y1)
	MIX(Y9, Y2, Y2)
	MIX(Y13, Y3, Y3)
	JMP          input

store:
	VMOVUPS      Y4, 128(DI)
	VMOVUPS      Y5, 160(DI)
	VMOVUPS      Y6, 192(DI)
	VMULPS       Y0, Y0, Y4
	VMULPS       Y1, Y1, Y5
	VMULPS       Y2, Y2, Y6
	VMULPS       Y3, Y3, Y7
	VADDPS       Y5, Y4, Y4
	VADDPS       Y7, Y6, Y6
	VADDPS       Y6, Y4, Y4
	VBROADCASTSS tiny<>(SB), Y5
	VADDPS       Y5, Y4, Y4
	VSQRTPS      Y4, Y4
	VBROADCASTSS one<>(SB), Y5
	VDIVPS       Y4, Y5, Y4
	VMULPS       Y4, Y0, Y0
	VMULPS       Y4, Y1, Y1
	VMULPS       Y4, Y2, Y2
	VMULPS       Y4, Y3, Y3
	VMOVUPS      Y0, 0(DI)
	VMOVUPS      Y1, 32(DI)
	VMOVUPS      Y2, 64(DI)
	VMOVUPS      Y3, 96(DI)

	ADDQ $const_BlockBytes, DI
	ADDQ $ranges__size, R12
	ADDQ $32, BX
	DECQ CX
	JNZ  block
	VZEROUPPER
	RET

// STORE puts Y0 in an Affine. Entries count through x, y and z of each column.
#define STORE(entry) \
	VMOVUPS      X0, (entry/6*96+entry%3*32+entry/3%2*16)(DI); \
	VEXTRACTF128 $1, Y0, (192+entry/6*96+entry%3*32+entry/3%2*16)(DI)

// ENTRY stores (a op b) times a scale channel, and DIAGONAL (1 - (a + b)) times one.
#define ENTRY(op, a, b, channel, entry) \
	op      b, a, Y0;                 \
	VMULPS  (channel*32)(SI), Y0, Y0; \
	STORE(entry)

#define DIAGONAL(a, b, channel, entry) \
	VADDPS b, a, Y1; \
	ENTRY(VSUBPS, Y14, Y1, channel, entry)

// func expandVector(dst *Affine, src *Block, blocks int)
TEXT ·expandVector(SB), NOSPLIT, $0-24
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         blocks+16(FP), CX
	VBROADCASTSS one<>(SB), Y14

block:
	VMOVUPS 0(SI), Y0
	VMOVUPS 32(SI), Y1
	VMOVUPS 64(SI), Y2
	VMOVUPS 96(SI), Y3
	VADDPS  Y0, Y0, Y4
	VADDPS  Y1, Y1, Y5
	VADDPS  Y2, Y2, Y6
	VMULPS  Y4, Y0, Y7  // xx
	VMULPS  Y5, Y1, Y8  // yy
	VMULPS  Y6, Y2, Y9  // zz
	VMULPS  Y5, Y0, Y10 // xy
	VMULPS  Y6, Y0, Y11 // xz
	VMULPS  Y6, Y1, Y12 // yz
	VMULPS  Y4, Y3, Y4  // wx
	VMULPS  Y5, Y3, Y5  // wy
	VMULPS  Y6, Y3, Y6  // wz
	DIAGONAL(Y8, Y9, 7, 0)
	ENTRY(VADDPS, Y10, Y6, 7, 1)
	ENTRY(VSUBPS, Y11, Y5, 7, 2)
	ENTRY(VSUBPS, Y10, Y6, 8, 3)
	DIAGONAL(Y7, Y9, 8, 4)
	ENTRY(VADDPS, Y12, Y4, 8, 5)
	ENTRY(VADDPS, Y11, Y5, 9, 6)
	ENTRY(VSUBPS, Y12, Y4, 9, 7)
	DIAGONAL(Y7, Y8, 9, 8)
	VMOVUPS 128(SI), Y0
	STORE(9)
	VMOVUPS 160(SI), Y0
	STORE(10)
	VMOVUPS 192(SI), Y0
	STORE(11)
	ADDQ    $const_BlockBytes, SI
	ADDQ    $384, DI
	DECQ    CX
	JNZ     block
	VZEROUPPER
	RET

// Each row of picks spreads one of four joints over both halves of a row.
DATA picks<>+0(SB)/8, $0x0404040400000000
DATA picks<>+8(SB)/8, $0x0505050501010101
DATA picks<>+16(SB)/8, $0x0606060602020202
DATA picks<>+24(SB)/8, $0x0707070703030303
GLOBL picks<>(SB), RODATA|NOPTR, $32

// COLUMNS sets Y4 to the parent's axes (Y0 to Y2) applied to two columns of the local matrix that Y7 picks.
#define COLUMNS(offset) \
	VPERMPS offset(SI)(DX*8), Y7, Y4;      \
	VPERMPS (offset+32)(SI)(DX*8), Y7, Y5; \
	VPERMPS (offset+64)(SI)(DX*8), Y7, Y6; \
	VMULPS  Y0, Y4, Y4;                    \
	VMULPS  Y1, Y5, Y5;                    \
	VMULPS  Y2, Y6, Y6;                    \
	VADDPS  Y5, Y4, Y4;                    \
	VADDPS  Y6, Y4, Y4

// func chainVector(model *Matrix, local *Affine, links *Link, count, joints int) (ok bool)
TEXT ·chainVector(SB), NOSPLIT, $0-41
	MOVQ model+0(FP), DI
	MOVQ local+8(FP), SI
	MOVQ links+16(FP), R8
	MOVQ count+24(FP), CX
	MOVQ joints+32(FP), R9
	LEAQ picks<>(SB), R10
	MOVB $0, ok+40(FP)

link:
	MOVWQSX Link_Joint(R8), AX
	MOVWQSX Link_Parent(R8), BX
	INCQ    BX
	CMPQ    AX, R9
	JAE     done
	CMPQ    BX, R9
	JA      done
	SHLQ    $6, BX
	ADDQ    DI, BX

	VBROADCASTF128 0(BX), Y0
	VBROADCASTF128 16(BX), Y1
	VBROADCASTF128 32(BX), Y2
	VBROADCASTF128 48(BX), Y3

	// The joint's half of an Affine is 192*(joint/4) bytes into local.
	MOVQ      AX, DX
	ANDQ      $3, DX
	VPMOVZXBD (R10)(DX*8), Y7
	MOVQ      AX, DX
	SHRQ      $2, DX
	IMULQ     $24, DX
	SHLQ      $6, AX

	COLUMNS(0)
	VMOVUPS  Y4, 64(DI)(AX*1)
	COLUMNS(96)
	VADDPS   Y3, Y4, Y3
	VBLENDPS $0xf0, Y3, Y4, Y4
	VMOVUPS  Y4, 96(DI)(AX*1)
	ADDQ     $Link__size, R8
	DECQ     CX
	JNZ      link
	MOVB     $1, ok+40(FP)

done:
	VZEROUPPER
	RET
