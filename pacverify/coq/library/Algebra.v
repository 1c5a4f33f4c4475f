(** Signs and identities: the steps of which exported proofs are made. *)

From Coq Require Export Lra Psatz.
From Pacverify.library Require Export Meaning.

(** * What is known of a sign *)

Inductive sign := Pos | Neg | Zero | Nonneg | Nonpos | Nonzero | Any | Absurd.

Definition compares (s : sign) (a b : R) : Prop :=
  match s with
  | Pos => a > b | Neg => a < b | Zero => a = b
  | Nonneg => a >= b | Nonpos => a <= b | Nonzero => a <> b
  | Any => True | Absurd => False
  end.

Definition has (s : sign) (x : R) : Prop := compares s x 0.

Ltac linear := cbv [has compares] in *; first [exact I | lra].
Ltac nonlinear := cbv [has compares] in *; first [exact I | lra | nra].

(** A sign is a set of three possibilities, so the rules of signs can be computed. *)
Definition below s := match s with Neg | Nonpos | Nonzero | Any => true | _ => false end.
Definition level s := match s with Zero | Nonneg | Nonpos | Any => true | _ => false end.
Definition above s := match s with Pos | Nonneg | Nonzero | Any => true | _ => false end.

Definition allowing (negative zero positive : bool) : sign :=
  if negative
  then if zero then if positive then Any else Nonpos else if positive then Nonzero else Neg
  else if zero then if positive then Nonneg else Zero else if positive then Pos else Absurd.

Section Rules.
  Local Open Scope bool_scope.
  Definition opposite s := allowing (above s) (level s) (below s).
  Definition other s := allowing (negb (below s)) (negb (level s)) (negb (above s)).
  Definition weak s := allowing (below s) true (above s).
  Definition squared s := allowing false (level s) (below s || above s).
  Definition both s t := allowing (below s && below t) (level s && level t) (above s && above t).
  Definition opposed s t := below s && above t || above s && below t.
  Definition sum_sign s t :=
    allowing (below s || below t) (level s && level t || opposed s t) (above s || above t).
  Definition product_sign s t :=
    allowing (opposed s t) (level s || level t) (below s && below t || above s && above t).
  Definition implies s t :=
    implb (below s) (below t) && implb (level s) (level t) && implb (above s) (above t).
End Rules.

Ltac by_signs := cbv - [Rplus Rminus Rmult Ropp Rinv Rlt Rle Rgt Rge IZR]; intros;
  first [exact I | discriminate | lra | nra].

Lemma has_any x : has Any x.
Proof. exact I. Qed.

Lemma has_number z : has (match z with Z0 => Zero | Zpos _ => Pos | Zneg _ => Neg end) (IZR z).
Proof. destruct z; [reflexivity | apply IZR_lt | apply IZR_lt]; reflexivity. Qed.

Lemma has_weaker {s x} t : has s x -> implies s t = true -> has t x.
Proof. destruct s, t; by_signs. Qed.

Lemma has_both {s t x} : has s x -> has t x -> has (both s t) x.
Proof. destruct s, t; by_signs. Qed.

Lemma has_or_not s x : has s x \/ has (other s) x.
Proof. destruct s; by_signs. Qed.

Lemma has_opp {s x} : has s x -> has (opposite s) (- x).
Proof. destruct s; by_signs. Qed.

Lemma has_add {s t x y} : has s x -> has t y -> has (sum_sign s t) (x + y).
Proof. destruct s, t; by_signs. Qed.

Lemma has_mul {s t x y} : has s x -> has t y -> has (product_sign s t) (x * y).
Proof. destruct s, t; by_signs. Qed.

Lemma has_inv {s x} : has s x -> has s (/ x).
Proof.
  destruct (Req_dec x 0) as [-> | N]; [now rewrite Rinv_0 |].
  generalize (Rinv_r x N); destruct s; by_signs.
Qed.

Lemma has_div {s t x y} : has s x -> has t y -> has (product_sign s t) (x / y).
Proof. intros X Y; exact (has_mul X (has_inv Y)). Qed.

Lemma has_pow {s x} n : has s x -> has (if Nat.even n then s else squared s) (x ^ S n).
Proof.
  intro X; assert (Q : has (squared s) (x * x)) by (revert X; destruct s; by_signs).
  revert n; apply Nat.pair_induction.
  - now intros ? ? ->.
  - now rewrite pow_1.
  - simpl; now rewrite Rmult_1_r.
  - intros n IHn _; change (x ^ S (S (S n))) with (x * (x * x ^ S n)); rewrite <- Rmult_assoc.
    apply (has_weaker _ (has_mul Q IHn)); simpl; now destruct (Nat.even n), s.
Qed.

Lemma has_equal {s a b} : has s b -> a = b -> has s a.
Proof. now intros H ->. Qed.

Lemma by_gap s a b : has s (a - b) -> compares s a b.
Proof. destruct s; by_signs. Qed.

Lemma gap s a b : compares s a b -> has s (a - b).
Proof. destruct s; by_signs. Qed.

Lemma same_order {s a b u v} :
  (a < b -> u < v) -> (a = b -> u = v) -> (b < a -> v < u) -> has s (a - b) -> has s (u - v).
Proof. destruct s; by_signs. Qed.

Lemma has_exp x : has Pos (exp x).
Proof. apply exp_pos. Qed.

Lemma has_exp_gap {s x} : has s x -> has s (exp x - 1).
Proof.
  intro X; rewrite <- exp_0; apply (@same_order s x 0); auto using exp_increasing, f_equal.
  now rewrite Rminus_0_r.
Qed.

Lemma by_logarithms {s u v} : has Pos u -> has Pos v -> has s (ln u - ln v) -> has s (u - v).
Proof. intros U V; apply same_order; auto using ln_lt_inv, ln_inv. Qed.

Lemma has_ln_gap {s u v} : has Pos u -> has Pos v -> has s (u - v) -> has s (ln u - ln v).
Proof. intros U V; apply same_order; auto using ln_increasing, f_equal. Qed.

Lemma by_exponentials {s x} : has s (exp x - 1) -> has s x.
Proof.
  rewrite <- exp_0; intro X; rewrite <- (Rminus_0_r x); revert X.
  apply same_order; auto using exp_lt_inv, exp_inv.
Qed.

Lemma has_ln {s x} : has Pos x -> has s (x - 1) -> has s (ln x).
Proof. intros P X; apply by_exponentials; now rewrite exp_ln. Qed.

(** * Equal parts *)

Section Parts.
  Context {a b u v : R} (A : a = u) (B : b = v).
  Lemma add_eq : a + b = u + v. Proof. now rewrite A, B. Qed.
  Lemma sub_eq : a - b = u - v. Proof. now rewrite A, B. Qed.
  Lemma mul_eq : a * b = u * v. Proof. now rewrite A, B. Qed.
  Lemma div_eq : a / b = u / v. Proof. now rewrite A, B. Qed.
  Lemma opp_eq : - a = - u. Proof. now rewrite A. Qed.
  Lemma pow_eq n : a ^ n = u ^ n. Proof. now rewrite A. Qed.
  Lemma between : u = v -> a = b. Proof. now rewrite A, B. Qed.
End Parts.

(** What [field] leaves: that denominators are not zero. *)
Ltac nonzero := repeat split; first [assumption | apply pow_nonzero; linear | linear].

(** * The laws of exp, ln and powers *)

Lemma exp_of_sum {a b u v} : exp a = u -> exp b = v -> exp (a + b) = u * v.
Proof. intros <- <-; apply exp_plus. Qed.

Lemma exp_of_difference {a b u v} : exp a = u -> exp b = v -> exp (a - b) = u / v.
Proof. intros <- <-; unfold Rminus; now rewrite exp_plus, exp_Ropp. Qed.

Lemma exp_of_multiple {a u} n : exp a = u -> exp (IZR (Z.of_nat n) * a) = u ^ n.
Proof.
  intros <-; rewrite <- INR_IZR_INZ, <- Rpower_pow by apply exp_pos.
  unfold Rpower; now rewrite ln_exp.
Qed.

Lemma exp_of_ln {x} : has Pos x -> exp (ln x) = x.
Proof. apply exp_ln. Qed.

Lemma exp_is {a b v} : exp b = v -> a = b -> exp a = v.
Proof. now intros H ->. Qed.

Lemma ln_is {a b v} : exp b = v -> a = v -> ln a = b.
Proof. intros <- ->; apply ln_exp. Qed.

Lemma sqrt_positive {x} : has Pos x -> sqrt x = exp (ln x / 2).
Proof. intro X; rewrite <- Rpower_sqrt by exact X; unfold Rpower; f_equal; lra. Qed.

Lemma sqrt_zero {x} : has Zero x -> sqrt x = 0.
Proof. intros ->; apply sqrt_0. Qed.

Lemma power_positive {x} y : has Pos x -> power x y = exp (y * ln x).
Proof. intro X; unfold power; destruct Rlt_dec; [reflexivity | contradiction]. Qed.

Lemma power_of_zero {x y} : has Zero x -> has Pos y -> power x y = 0.
Proof. intros X Y; unfold power; destruct Rlt_dec; [| destruct Req_EM_T]; linear. Qed.

Lemma power_zero_zero {x y} : has Zero x -> has Zero y -> power x y = 1.
Proof. intros X Y; unfold power; destruct Rlt_dec; [| destruct Req_EM_T]; linear. Qed.

(** * Branches and edges *)

Lemma abs_right {x} : has Nonneg x -> Rabs x = x.
Proof. apply Rabs_right. Qed.

Lemma abs_left {x} : has Nonpos x -> Rabs x = - x.
Proof. apply Rabs_left1. Qed.

Lemma min_first {x y} : has Nonpos (x - y) -> Rmin x y = x.
Proof. intro; apply Rmin_left; linear. Qed.

Lemma min_second {x y} : has Nonneg (x - y) -> Rmin x y = y.
Proof. intro; apply Rmin_right; linear. Qed.

Lemma max_first {x y} : has Nonneg (x - y) -> Rmax x y = x.
Proof. intro; apply Rmax_left; linear. Qed.

Lemma max_second {x y} : has Nonpos (x - y) -> Rmax x y = y.
Proof. intro; apply Rmax_right; linear. Qed.

Lemma kl_at_zero {q} p : has Zero q -> kl q p = ln (1 / (1 - p)).
Proof. intros ->; unfold kl; rewrite Rminus_0_r; ring. Qed.

Lemma kl_at_one {q} p : has Zero (q - 1) -> kl q p = ln (1 / p).
Proof. intro Q; replace q with 1 by linear; unfold kl; ring. Qed.
