(** Maurer's bound: xi(n) <= 2 sqrt n for every n >= 1, where
    xi(n) is the sum over i + j = n of n! / (i! j!) (i/n)^i (j/n)^j. *)

From Pacverify.library Require Export Divergence.

Fixpoint factorial (n : nat) : R := match n with O => 1 | S k => INR (S k) * factorial k end.

(** The sum over i + j = n. *)
Fixpoint diagonal (n : nat) (f : nat -> nat -> R) : R :=
  match n with O => f O O | S k => f O (S k) + diagonal k (fun i j => f (S i) j) end.

Definition weight (k : nat) : R := INR k ^ k / factorial k.
Definition xi (n : nat) : R := diagonal n (fun i j => weight i * weight j / weight n).

Lemma factorial_pos n : 0 < factorial n.
Proof. induction n; cbn [factorial]; [lra | apply Rmult_lt_0_compat; auto with real arith]. Qed.

Lemma diagonal_le n : forall f g,
  (forall i j, (i + j = n)%nat -> f i j <= g i j) -> diagonal n f <= diagonal n g.
Proof.
  induction n; simpl; intros f g H; [auto |]; apply Rplus_le_compat; [| apply IHn; intros]; apply H; lia.
Qed.

Lemma diagonal_same n f g : (forall i j, (i + j = n)%nat -> f i j = g i j) -> diagonal n f = diagonal n g.
Proof. intro H; apply Rle_antisym; apply diagonal_le; intros; rewrite H; auto with real. Qed.

Lemma diagonal_linear n x y : forall f g,
  diagonal n (fun i j => x * f i j + y * g i j) = x * diagonal n f + y * diagonal n g.
Proof. induction n; simpl; intros; [| rewrite IHn]; ring. Qed.

Lemma diagonal_last n : forall f, diagonal (S n) f = diagonal n (fun i j => f i (S j)) + f (S n) O.
Proof.
  induction n; intro f; [reflexivity |].
  change (diagonal (S (S n)) f) with (f O (S (S n)) + diagonal (S n) (fun i j => f (S i) j)).
  rewrite IHn; simpl; ring.
Qed.

(** * Stirling's formula, roughly *)

Lemma ln_between x : 0 < x ->
  2 * x / (2 + x) <= ln (1 + x) <= 2 * x / (2 + x) * (1 + x ^ 2 / (12 * (1 + x))).
Proof.
  intro X; assert (Z : ln (1 + 0) = 0) by now rewrite Rplus_0_r, ln_1.
  split.
  - set (f t := ln (1 + t) - 2 * t / (2 + t)).
    enough (H : has Nonneg (f x - f 0)) by (unfold f in H; rewrite Z in H; linear).
    apply (@mean_value f (fun t => (t / (2 + t)) ^ 2 / (1 + t))); [exact X | |]; intros t T.
    + unfold f; derive; try field; lra.
    + apply (@has_div _ Pos _ _ (has_pow 1 (has_any _))); linear.
  - set (f t := 2 * t / (2 + t) * (1 + t ^ 2 / (12 * (1 + t))) - ln (1 + t)).
    enough (H : has Nonneg (f x - f 0)) by (unfold f in H; rewrite Z in H; linear).
    apply (@mean_value f (fun t => (t ^ 2 / ((1 + t) * (2 + t))) ^ 2 / 6)); [exact X | |]; intros t T.
    + unfold f; derive; try field; lra.
    + exact (has_div (has_pow 1 (has_any _)) (has_number 6)).
Qed.

(** The logarithm of k^k sqrt k / (k! e^k). It rises, and stays below -11/12. *)
Definition stirling (k : nat) : R := (INR k + 1 / 2) * ln (INR k) - INR k - ln (factorial k).

Lemma stirling_step k : (0 < k)%nat ->
  0 <= stirling (S k) - stirling k <= / (12 * INR k) - / (12 * INR (S k)).
Proof.
  intro K; apply lt_0_INR in K; pose proof (factorial_pos k).
  pose proof (ln_between (/ INR k) (Rinv_0_lt_compat _ K)) as [L U].
  unfold stirling; cbn [factorial]; rewrite S_INR, ln_mult by lra; set (x := INR k) in *.
  apply (Rmult_le_compat_l (x + 1 / 2)) in L, U; try lra.
  replace (ln (1 + / x)) with (ln (x + 1) - ln x) in * by (rewrite <- ln_div by lra; f_equal; field; lra).
  replace (_ * (2 * / x / _)) with 1 in L by (field; lra).
  replace (_ * (2 * / x / _ * _)) with (1 + / (12 * x) - / (12 * (x + 1))) in U by (field; lra); lra.
Qed.

Lemma stirling_change k n : (0 < k <= n)%nat ->
  0 <= stirling n - stirling k <= / (12 * INR k) - / (12 * INR n).
Proof. intros [K L]; induction L; [lra |]; pose proof (stirling_step m ltac:(lia)); lra. Qed.

Lemma stirling_small k : (0 < k)%nat -> exp (stirling k) <= 5 / 12.
Proof.
  intro K; destruct (stirling_change 1 k ltac:(lia)) as [_ H]; apply lt_0_INR in K.
  pose proof (Rinv_0_lt_compat (12 * INR k) ltac:(lra)).
  unfold stirling at 2 in H; simpl in H; rewrite !Rmult_1_r, ln_1 in H.
  apply Rle_trans with (exp (- (16 * (11 / 192)))); [apply exp_rises; lra |].
  rewrite exp_Ropp, (exp_of_multiple 16 eq_refl : exp (16 * (11 / 192)) = _).
  apply Rle_trans with (/ (1 + 11 / 192) ^ 16); [| lra].
  apply Rinv_le_contravar; [lra |]; apply pow_incr; split; [lra | apply exp_ineq1_le].
Qed.

Lemma weight_form k : (0 < k)%nat -> weight k = exp (stirling k) * exp (INR k) / sqrt (INR k).
Proof.
  intro K; apply lt_0_INR in K; unfold weight; rewrite <- Rpower_pow, (sqrt_positive K) by exact K.
  rewrite <- exp_plus, <- (exp_ln _ (factorial_pos k)); unfold Rpower.
  rewrite <- !(exp_of_difference eq_refl eq_refl); f_equal; unfold stirling; lra.
Qed.

Lemma weight_pos k : 0 < weight k.
Proof.
  apply Rdiv_lt_0_compat; [| apply factorial_pos].
  destruct k; [simpl; lra | apply pow_lt; auto with real arith].
Qed.

(** * Each term, and their sum *)

Definition share (k : nat) : R := match k with O => 1 | _ => 5 / 12 / sqrt (INR k) end.

Lemma root_of k : 0 < sqrt (INR (S k)) /\ sqrt (INR (S k)) ^ 2 = INR (S k).
Proof. split; [apply sqrt_lt_R0 | apply pow2_sqrt]; auto with real arith. Qed.

Lemma share_pos k : 0 < share k.
Proof. destruct k; unfold share; [lra | apply Rdiv_lt_0_compat; [lra | apply root_of]]. Qed.

Lemma term_small i j : weight i * weight j / weight (i + j) <= share i + share j.
Proof.
  assert (Z : weight 0 = 1) by (unfold weight; simpl; lra).
  pose proof (share_pos i); pose proof (share_pos j); pose proof (weight_pos (i + j)) as W.
  destruct i as [| i].
  { rewrite Z; simpl in *; replace (_ / _) with 1 by (field; lra); lra. }
  destruct j as [| j].
  { rewrite Z, Nat.add_0_r in *; replace (_ / _) with 1 by (field; lra); change (share 0) with 1; lra. }
  pose proof (stirling_change (S j) (S i + S j) ltac:(lia)) as [J _].
  pose proof (stirling_small (S i) ltac:(lia)) as I.
  destruct (root_of i), (root_of j), (root_of (i + S j)) as [C C2];
    change (S (i + S j)) with (S i + S j)%nat in *.
  rewrite !weight_form by lia; unfold share; rewrite plus_INR, exp_plus in *.
  set (a := sqrt (INR (S i))) in *; set (b := sqrt (INR (S j))) in *.
  set (c := sqrt (INR (S i) + INR (S j))) in *.
  set (u := stirling (S i)) in *; set (v := stirling (S j)) in *; set (w := stirling (S i + S j)) in *.
  apply Rle_trans with (exp (u + v - w) * c / (a * b)).
  { rewrite (exp_of_difference (exp_plus u v) eq_refl); right; field.
    repeat split; apply Rgt_not_eq; (apply exp_pos || assumption). }
  apply Rle_trans with (5 / 12 * (a + b) / (a * b)); [| right; field; lra].
  apply Rmult_le_compat_r; [left; apply Rinv_0_lt_compat; nra |].
  apply Rmult_le_compat; [left; apply exp_pos | lra | | nra].
  apply Rle_trans with (exp u); [apply exp_rises; lra | exact I].
Qed.

Lemma shares_small k :
  diagonal (S k) (fun _ j => share j) <= 7 / 12 + 5 / 6 * sqrt (INR (S k)).
Proof.
  induction k; [simpl; rewrite sqrt_1; lra |].
  change (diagonal _ _) with (share (S (S k)) + diagonal (S k) (fun _ j => share j)).
  enough (share (S (S k)) <= 5 / 6 * (sqrt (INR (S (S k))) - sqrt (INR (S k)))) by lra.
  destruct (root_of k), (root_of (S k)) as [P E]; unfold share; rewrite (S_INR (S k)) in *.
  apply (Rmult_le_reg_r _ _ _ P); unfold Rdiv at 1; rewrite Rmult_assoc, Rinv_l by lra.
  pose proof (pow2_ge_0 (sqrt (INR (S k) + 1) - sqrt (INR (S k)))); lra.
Qed.

Theorem maurer n : (0 < n)%nat -> xi n <= 2 * sqrt (INR n).
Proof.
  intro N; destruct n as [| k]; [lia |]; destruct (root_of k) as [P E].
  destruct (le_lt_dec 12 k) as [K | K].
  - apply Rle_trans with (diagonal (S k) (fun i j => 1 * share i + 1 * share j)).
    { apply diagonal_le; intros i j <-; generalize (term_small i j); lra. }
    assert (mirror : forall n, diagonal n (fun i _ => share i) = diagonal n (fun _ j => share j)).
    { induction n; [reflexivity |]; rewrite diagonal_last, IHn; apply Rplus_comm. }
    rewrite (diagonal_linear _ 1 1 (fun i _ => share i) (fun _ j => share j)), mirror.
    pose proof (shares_small k); assert (13 <= INR (S k)); [| nra].
    replace 13 with (INR 13) by (simpl; lra); apply le_INR; lia.
  - (* The first twelve are computed. *)
    enough (xi (S k) ^ 2 <= 4 * INR (S k)) by nra; clear P E N.
    do 12 (destruct k as [| k]; [cbv [xi diagonal weight factorial]; rewrite !INR_IZR_INZ;
      simpl Z.of_nat; lra |]).
    lia.
Qed.
