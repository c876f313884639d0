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

// SAMPLE sets out to one channel of the frames at SI and DX, weighted by Y11 and Y12.
#define SAMPLE(channel, out) \
	VMULPS (channel*32)(SI), Y11, out; \
	VMULPS (channel*32)(DX), Y12, Y14; \
	VADDPS Y14, out, out

// MIX adds that sample to what Y10 keeps of acc.
#define MIX(channel, acc) \
	SAMPLE(channel, Y13);  \
	VMULPS Y10, acc, acc;  \
	VADDPS Y13, acc, acc

#define FRAMES \
	MOVQ Input_From(R10), SI; \
	MOVQ Input_To(R10), DX;   \
	ADDQ AX, SI;              \
	ADDQ AX, DX

// func blendVector(dst *Block, blocks int, inputs *Input, count int)
//
// Y0 to Y9 hold one block's ten channels while every input is mixed into them.
TEXT ·blendVector(SB), NOSPLIT, $0-32
	MOVQ  dst+0(FP), DI
	MOVQ  blocks+8(FP), CX
	MOVQ  inputs+16(FP), R8
	MOVQ  count+24(FP), R9
	IMULQ $Input__size, R9
	ADDQ  R8, R9             // the end of the inputs
	XORQ  AX, AX             // the block's offset in a frame
	XORQ  BX, BX             // and in a mask

block:
	MOVQ         R8, R10
	FRAMES
	VBROADCASTSS Input_T(R10), Y12
	VBROADCASTSS one<>(SB), Y11
	VSUBPS       Y12, Y11, Y11
	SAMPLE(0, Y0)
	SAMPLE(1, Y1)
	SAMPLE(2, Y2)
	SAMPLE(3, Y3)
	SAMPLE(4, Y4)
	SAMPLE(5, Y5)
	SAMPLE(6, Y6)
	SAMPLE(7, Y7)
	SAMPLE(8, Y8)
	SAMPLE(9, Y9)

input:
	ADDQ         $Input__size, R10
	CMPQ         R10, R9
	JAE          store
	FRAMES
	VBROADCASTSS Input_Weight(R10), Y11
	MOVQ         Input_Mask(R10), R11
	TESTQ        R11, R11
	JZ           weigh
	VMULPS       (R11)(BX*1), Y11, Y11

weigh:
	VBROADCASTSS one<>(SB), Y10
	VSUBPS       Y11, Y10, Y10
	VBROADCASTSS Input_T(R10), Y12
	VMULPS       Y12, Y11, Y12
	VSUBPS       Y12, Y11, Y11
	MIX(4, Y4)
	MIX(5, Y5)
	MIX(6, Y6)
	MIX(7, Y7)
	MIX(8, Y8)
	MIX(9, Y9)

	VMULPS       0(SI), Y0, Y13
	VMULPS       32(SI), Y1, Y14
	VADDPS       Y14, Y13, Y13
	VMULPS       64(SI), Y2, Y14
	VMULPS       96(SI), Y3, Y15
	VADDPS       Y15, Y14, Y14
	VADDPS       Y14, Y13, Y13
	VBROADCASTSS signBit<>(SB), Y14
	VANDPS       Y14, Y13, Y13
	VXORPS       Y13, Y11, Y11
	VXORPS       Y13, Y12, Y12
	MIX(0, Y0)
	MIX(1, Y1)
	MIX(2, Y2)
	MIX(3, Y3)
	JMP          input

store:
	VMOVUPS      Y4, 128(DI)
	VMOVUPS      Y5, 160(DI)
	VMOVUPS      Y6, 192(DI)
	VMOVUPS      Y7, 224(DI)
	VMOVUPS      Y8, 256(DI)
	VMOVUPS      Y9, 288(DI)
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
	ADDQ $const_BlockBytes, AX
	ADDQ $32, BX
	DECQ CX
	JNZ  block
	VZEROUPPER
	RET

// ENTRY stores (a op b) times a scale channel, and DIAGONAL (1 - (a + b)) times one.
#define ENTRY(op, a, b, channel, entry) \
	op      b, a, Y0;                 \
	VMULPS  (channel*32)(SI), Y0, Y0; \
	VMOVUPS Y0, (entry*32)(DI)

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
	VMOVUPS 160(SI), Y1
	VMOVUPS 192(SI), Y2
	VMOVUPS Y0, 288(DI)
	VMOVUPS Y1, 320(DI)
	VMOVUPS Y2, 352(DI)
	ADDQ    $const_BlockBytes, SI
	ADDQ    $384, DI
	DECQ    CX
	JNZ     block
	VZEROUPPER
	RET

// COLUMN sets X4 to the parent's axes (X0 to X2) applied to one column of the local matrix at DX.
#define COLUMN(c) \
	VBROADCASTSS (c*96)(DX), X4;    \
	VBROADCASTSS (c*96+32)(DX), X5; \
	VBROADCASTSS (c*96+64)(DX), X6; \
	VMULPS       X0, X4, X4;        \
	VMULPS       X1, X5, X5;        \
	VMULPS       X2, X6, X6;        \
	VADDPS       X5, X4, X4;        \
	VADDPS       X6, X4, X4

// func chainVector(model *Matrix, local *Affine, links *Link, count, joints int) (ok bool)
TEXT ·chainVector(SB), NOSPLIT, $0-41
	MOVQ model+0(FP), DI
	MOVQ local+8(FP), SI
	MOVQ links+16(FP), R8
	MOVQ count+24(FP), CX
	MOVQ joints+32(FP), R9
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
	VMOVUPS 0(DI)(BX*1), X0
	VMOVUPS 16(DI)(BX*1), X1
	VMOVUPS 32(DI)(BX*1), X2
	VMOVUPS 48(DI)(BX*1), X3

	// The joint's lane is 384*(joint/8) + 4*(joint%8) bytes into local.
	MOVQ  AX, DX
	SHRQ  $3, DX
	IMULQ $(384-32), DX
	LEAQ  (DX)(AX*4), DX
	ADDQ  SI, DX
	SHLQ  $6, AX

	COLUMN(0)
	VMOVUPS X4, 64(DI)(AX*1)
	COLUMN(1)
	VMOVUPS X4, 80(DI)(AX*1)
	COLUMN(2)
	VMOVUPS X4, 96(DI)(AX*1)
	COLUMN(3)
	VADDPS  X3, X4, X4
	VMOVUPS X4, 112(DI)(AX*1)
	ADDQ    $Link__size, R8
	DECQ    CX
	JNZ     link
	MOVB    $1, ok+40(FP)

done:
	RET
