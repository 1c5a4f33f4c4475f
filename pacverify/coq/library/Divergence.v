(** The kl divergence of two coins, as the best of a family of linear tests; and Pinsker's inequality. *)

From Pacverify.library Require Export Calculus.

Lemma exp_rises {x y} : x <= y -> exp x <= exp y.
Proof. intros [L | ->]; [left; now apply exp_increasing | lra]. Qed.

Lemma ln_rises {x y} : 0 < x -> x <= y -> ln x <= ln y.
Proof. intros P [L | ->]; [left; now apply ln_increasing | lra]. Qed.

Lemma ln_div x y : 0 < x -> 0 < y -> ln (x / y) = ln x - ln y.
Proof. intros X Y; apply (ln_is (exp_of_difference (exp_ln x X) (exp_ln y Y))), eq_refl. Qed.

(** Young's inequality for the entropy. It is strict unless [q = p * exp t]. *)
Lemma young_strict q p t : 0 <= q -> 0 <= p -> 0 < p \/ q = 0 -> q <> p * exp t ->
  q * t < q * ln (q / p) + p * exp t - q.
Proof.
  intros Q P D N; pose proof (exp_pos t); destruct Q as [Q | <-]; [| nra].
  assert (R : 0 < q / p) by (apply Rdiv_lt_0_compat; lra).
  assert (E : p * exp t = q * exp (t - ln (q / p))).
  { rewrite (exp_of_difference eq_refl (exp_ln _ R)); field; lra. }
  assert (T : 1 + (t - ln (q / p)) < exp (t - ln (q / p))); [| nra].
  apply exp_ineq1; intro Z; rewrite Z, exp_0 in E; lra.
Qed.

Lemma young q p t : 0 <= q -> 0 <= p -> 0 < p \/ q = 0 -> q * t <= q * ln (q / p) + p * exp t - q.
Proof.
  intros Q P D; destruct (Req_dec q (p * exp t)) as [E | N]; [| left; now apply young_strict].
  destruct D as [D | ->]; [| lra].
  replace (q / p) with (exp t) by (rewrite E; field; lra); rewrite ln_exp; lra.
Qed.

(** The mean of [exp (t * X)] for a coin [X] of bias [p]. *)
Definition moment (p t : R) : R := 1 - p + p * exp t.
Definition test (q p t : R) : R := t * q - ln (moment p t).

Lemma moment_pos {p} t : 0 <= p <= 1 -> 0 < moment p t.
Proof. pose proof (exp_pos t); unfold moment; intros [[P | <-] ?]; nra. Qed.

Lemma test_le_kl {q p} t : 0 <= q <= 1 -> 0 <= p <= 1 -> kl_finite q p -> test q p t <= kl q p.
Proof.
  intros Q P [F G]; pose proof (moment_pos t P) as M.
  pose proof (young q p (t - ln (moment p t)) ltac:(lra) ltac:(lra) F) as A.
  pose proof (young (1 - q) (1 - p) (- ln (moment p t)) ltac:(lra) ltac:(lra) ltac:(lra)) as B.
  rewrite (exp_of_difference eq_refl (exp_ln _ M)) in A; rewrite exp_Ropp, exp_ln in B by exact M.
  assert (p * (exp t / moment p t) + (1 - p) * / moment p t = 1) by (unfold moment in *; field; lra).
  unfold test, kl; lra.
Qed.

Lemma test_mirror q p t : 0 <= p <= 1 -> test (1 - q) (1 - p) t = test q p (- t).
Proof.
  intro P; pose proof (exp_pos t); unfold test.
  replace (moment (1 - p) t) with (exp t * moment p (- t)) by (unfold moment; rewrite exp_Ropp; field; lra).
  rewrite ln_mult, ln_exp by auto using moment_pos; ring.
Qed.

Lemma tests_at_zero {p c} : 0 <= p <= 1 -> (forall t, test 0 p t <= c) -> p < 1 /\ ln (1 / (1 - p)) <= c.
Proof.
  intros P T; assert (E : exp (- c) <= 1 - p).
  { apply le_epsilon; intros e E; specialize (T (ln e)).
    apply Rle_trans with (moment p (ln e)); [| unfold moment; rewrite exp_ln; nra].
    rewrite <- (exp_ln _ (moment_pos _ P)); apply exp_rises; unfold test in T; lra. }
  pose proof (exp_pos (- c)) as Z; split; [lra |].
  pose proof (ln_rises Z E) as L; rewrite ln_exp in L; rewrite ln_div, ln_1; lra.
Qed.

Lemma tests_need_mass {q c} : 0 < q -> ~ forall t, test q 0 t <= c.
Proof.
  intros Q T; specialize (T ((c + 1) / q)); unfold test in T.
  replace (moment _ _) with 1 in T by (unfold moment; ring).
  replace ((c + 1) / q * q) with (c + 1) in T by (field; lra); rewrite ln_1 in T; lra.
Qed.

(** The converse of [test_le_kl]: kl is the least upper bound of the tests. *)
Lemma kl_le_tests {q p c} : 0 <= q <= 1 -> 0 <= p <= 1 ->
  (forall t, test q p t <= c) -> kl_finite q p /\ kl q p <= c.
Proof.
  intros Q P T; unfold kl_finite.
  assert (T' : forall t, test (1 - q) (1 - p) t <= c) by (intro; now rewrite test_mirror).
  destruct (Req_dec q 0) as [-> | Q0].
  { destruct (tests_at_zero P T); rewrite kl_at_zero by reflexivity; lra. }
  destruct (Req_dec q 1) as [-> | Q1].
  { rewrite Rminus_diag_eq in T' by reflexivity; apply tests_at_zero in T'; [| lra].
    replace (1 - (1 - p)) with p in T' by ring; rewrite kl_at_one by linear; lra. }
  assert (P0 : p <> 0) by (intros ->; revert T; apply tests_need_mass; lra).
  assert (P1 : p <> 1).
  { intros ->; rewrite (Rminus_diag_eq 1 1) in T' by reflexivity; revert T'; apply tests_need_mass; lra. }
  split; [lra |]; specialize (T (ln (q / p) - ln ((1 - q) / (1 - p)))); unfold test in T.
  replace (moment _ _) with ((1 - p) / (1 - q)) in T.
  - unfold kl; rewrite !ln_div in * by lra; lra.
  - unfold moment; erewrite exp_of_difference by (apply exp_ln, Rdiv_lt_0_compat; lra); field; lra.
Qed.

(** A function whose slope has the sign of its argument is least at 0. *)
Lemma least_at_zero {f f' f'' : R -> R} x :
  (forall t, derivative f t (f' t)) -> (forall t, derivative f' t (f'' t)) ->
  (forall t, 0 <= f'' t) -> f' 0 = 0 -> f 0 <= f x.
Proof.
  intros D D' S Z; assert (rises : forall a b, a < b -> has Nonneg (f' b - f' a)).
  { intros; apply (@mean_value f' f''); auto; intros; apply Rle_ge, S. }
  destruct (Rtotal_order x 0) as [X | [-> | X]]; [| lra |].
  - enough (has Nonpos (f 0 - f x)) by linear.
    apply (@mean_value f f'); auto; intros t T; specialize (rises t 0); linear.
  - enough (has Nonneg (f x - f 0)) by linear.
    apply (@mean_value f f'); auto; intros t T; specialize (rises 0 t); linear.
Qed.

Lemma hoeffding {p} t : 0 <= p <= 1 -> ln (moment p t) <= p * t + t ^ 2 / 8.
Proof.
  intro P; pose proof (fun t => moment_pos t P) as M; unfold moment in *.
  enough (H : p * 0 + 0 ^ 2 / 8 - ln (1 - p + p * exp 0) <= p * t + t ^ 2 / 8 - ln (1 - p + p * exp t)).
  { replace (1 - p + p * exp 0) with 1 in H by (rewrite exp_0; ring); rewrite ln_1 in H; lra. }
  apply (@least_at_zero (fun t => p * t + t ^ 2 / 8 - ln (1 - p + p * exp t))
    (fun t => p + t / 4 - p * exp t / (1 - p + p * exp t))
    (fun t => ((1 - p - p * exp t) / (2 * (1 - p + p * exp t))) ^ 2)).
  - intro x; specialize (M x); derive; try field; lra.
  - intro x; specialize (M x); derive; try field; lra.
  - intro; apply pow2_ge_0.
  - rewrite exp_0; field; lra.
Qed.

Theorem pinsker q p : 0 <= q <= 1 -> 0 <= p <= 1 -> kl_finite q p -> kl q p >= 2 * (q - p) ^ 2.
Proof.
  intros Q P F; pose proof (test_le_kl (4 * (q - p)) Q P F); pose proof (hoeffding (4 * (q - p)) P).
  unfold test in *; lra.
Qed.

Theorem square_root_bound q p c :
  0 <= q <= 1 -> 0 <= p <= 1 -> kl_finite q p -> kl q p <= c -> 0 <= c /\ p <= q + sqrt (c / 2).
Proof.
  intros Q P F K; pose proof (pinsker q p Q P F); pose proof (pow2_ge_0 (q - p)).
  pose proof (sqrt_pos (c / 2)); pose proof (sqrt_sqrt (c / 2) ltac:(lra)); split; nra.
Qed.
