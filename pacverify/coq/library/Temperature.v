(** Catoni's bound as a function of its temperature: the unique minimiser, the limits and the edges. *)

From Pacverify.library Require Export Divergence Limits.

Definition B (r c lam : R) : R := (1 - exp (- lam * r - c)) / (1 - exp (- lam)).
Definition g (r lam : R) : R := ln (1 + r * (exp lam - 1)) - r * lam.

Lemma denominator_pos {lam} : 0 < lam -> 0 < 1 - exp (- lam).
Proof. intro L; enough (has Neg (exp (- lam) - 1)) by linear; apply has_exp_gap; linear. Qed.

Section Slopes.
  Context {r : R} (Risk : 0 <= r <= 1).

  Lemma g_defined lam : 0 < 1 + r * (exp lam - 1).
  Proof. generalize (moment_pos lam Risk); unfold moment; lra. Qed.

  Lemma g_slope lam : derivative (g r) lam (r * (1 - r) * (exp lam - 1) / (1 + r * (exp lam - 1))).
  Proof. pose proof (g_defined lam); unfold g; derive; try field; lra. Qed.

  Lemma B_slope c {lam} : 0 < lam ->
    derivative (B r c) lam ((exp (g r lam - c) - 1) * (exp (- lam) / (1 - exp (- lam)) ^ 2)).
  Proof.
    intro L; pose proof (denominator_pos L); unfold B; derive; [lra |].
    replace (g r lam - c) with (ln (1 + r * (exp lam - 1)) + (- lam * r - c)) by (unfold g; ring).
    rewrite exp_plus, exp_ln by apply g_defined.
    replace (exp lam) with (/ exp (- lam)) by now rewrite exp_Ropp, Rinv_inv.
    pose proof (exp_pos (- lam)); field; lra.
  Qed.

  (** So [B] moves in the direction of [g - c]. *)
  Lemma B_moves s c a b : 0 < a < b ->
    (forall lam, a < lam < b -> has s (g r lam - c)) -> has s (B r c b - B r c a).
  Proof.
    intros A G; eapply mean_value; [lra | intros; apply B_slope; lra |]; intros lam L.
    assert (D : has Pos (1 - exp (- lam))) by (apply denominator_pos; lra).
    apply (has_weaker _ (has_mul (has_exp_gap (G lam L)) (has_div (has_exp _) (has_pow 1 D))));
      now destruct s.
  Qed.
End Slopes.

Lemma g_at_zero r : g r 0 = 0.
Proof. unfold g; rewrite exp_0; replace (1 + _) with 1 by ring; rewrite ln_1; ring. Qed.

Lemma g_rises {r a b} : 0 < r < 1 -> 0 <= a < b -> g r a < g r b.
Proof.
  intros Risk A; enough (has Pos (g r b - g r a)) by linear.
  eapply mean_value; [lra | intros; apply g_slope; lra |]; intros lam L.
  assert (has Pos (exp lam - 1)) by (apply has_exp_gap; linear).
  apply Rdiv_lt_0_compat; [repeat apply Rmult_lt_0_compat; linear | apply g_defined; lra].
Qed.

Lemma g_reaches {r c} : 0 < r < 1 -> 0 < c -> exists lam, 0 < lam /\ g r lam = c.
Proof.
  intros Risk C; assert (L : has Neg (ln r)) by (apply has_ln; linear).
  set (far := (c - ln r) / (1 - r)); assert (F : 0 < far) by (apply Rdiv_lt_0_compat; linear).
  assert (G : c <= g r far).
  { pose proof (exp_pos far); assert (far * (1 - r) = c - ln r) by (unfold far; field; lra).
    assert (M : ln (r * exp far) <= ln (1 + r * (exp far - 1))) by (apply ln_rises; nra).
    rewrite ln_mult, ln_exp in M; unfold g; lra. }
  destruct (IVT_cor (fun lam => g r lam - c) 0 far) as (lam & [[P | <-] _] & E).
  - intro lam; apply derivable_continuous_pt; eexists.
    exact (d_sub (@g_slope r ltac:(lra) lam) (d_const c lam)).
  - lra.
  - rewrite g_at_zero; nra.
  - exists lam; lra.
  - rewrite g_at_zero in E; lra.
Qed.

Theorem unique_minimiser r c : 0 < r < 1 -> 0 < c ->
  exists best, 0 < best /\ g r best = c /\
    forall lam, 0 < lam -> lam <> best -> g r lam <> c /\ B r c best < B r c lam.
Proof.
  intros Risk C; destruct (g_reaches Risk C) as (best & P & <-); exists best; do 2 (split; [easy |]).
  intros lam L N; pose proof (fun a b => @g_rises r a b Risk) as rises.
  destruct (Rlt_dec lam best); split.
  - specialize (rises lam best); lra.
  - enough (has Neg (B r (g r best) best - B r (g r best) lam)) by linear.
    apply B_moves; try lra; intros t T; specialize (rises t best); linear.
  - specialize (rises best lam); lra.
  - enough (has Pos (B r (g r best) lam - B r (g r best) best)) by linear.
    apply B_moves; try lra; intros t T; specialize (rises best t); linear.
Qed.

Theorem boundary_cases r c a b : 0 < a < b ->
  (r = 0 \/ r = 1 -> 0 < c -> B r c b < B r c a) /\
  (r = 0 \/ r = 1 -> c = 0 -> B r c a = r) /\
  (0 < r < 1 -> c = 0 -> B r c a < B r c b).
Proof.
  intro A; repeat split; intros Risk C.
  - enough (has Neg (B r c b - B r c a)) by linear; apply B_moves; try lra; intros lam _; unfold g.
    destruct Risk as [-> | ->].
    + replace (1 + _) with 1 by ring; rewrite ln_1; linear.
    + replace (1 + _) with (exp lam) by ring; rewrite ln_exp; linear.
  - pose proof (@denominator_pos a ltac:(lra)); unfold B; rewrite C, Rminus_0_r.
    destruct Risk as [-> | ->]; [rewrite Rmult_0_r, exp_0 | rewrite Rmult_1_r]; field; lra.
  - enough (has Pos (B r c b - B r c a)) by linear; apply B_moves; try lra; intros lam L.
    pose proof (@g_rises r 0 lam Risk) as G; rewrite g_at_zero in G; linear.
Qed.

(** * The limits *)

Lemma lead_value {f d} : derivative f 0 d -> leading f (f 0) 0 0 0.
Proof. intro D; exact (settles_lead (from_above (continuous D))). Qed.

Lemma first_order r : leading (fun h => 1 - exp (- h * r - 0)) r 0 (- 1) 0.
Proof.
  assert (D : forall h, derivative (fun h => 1 - exp (- h * r - 0)) h (r * exp (- h * r - 0))).
  { intro; derive; ring. }
  assert (E : exp (- 0 * r - 0) = 1) by (rewrite <- exp_0; f_equal; ring).
  eapply lead_is; [eapply (@lead_by_slope _ (fun h => r * exp (- h * r - 0)) r 0) | field | ring ..].
  - apply (lead_is _ _ _ _ (lead_value (D 0))); lra.
  - now apply near_all.
  - eapply lead_is; [eapply lead_value; derive_parts | cbv beta; rewrite E; ring | ring ..].
  - linear.
Qed.

Lemma vanishes r c : 0 < r -> leading (fun h => 1 - exp (- (1 / h) * r - c)) 1 0 0 0.
Proof.
  intro Risk; assert (E : leading (fun h => exp (- (1 / h) * r - c)) (exp (- c)) (- r) 0 0).
  { apply lead_scale, near_all; intro; rewrite <- exp_plus; f_equal; unfold growth; lra. }
  apply (lead_raise 0 0 0) in E; [| apply by_exponent; linear].
  apply (lead_is _ _ _ _ (lead_add (lead_const 1) (lead_opp E))); ring.
Qed.

(** [B], from the leading terms of its numerator and its denominator. *)
Lemma lead_B {r c u x b b'} :
  leading (fun h => 1 - exp (- u h * r - c)) x 0 b 0 -> leading (fun h => 1 - exp (- u h * 1 - 0)) 1 0 b' 0 ->
  leading (fun h => B r c (u h)) x 0 (b - b') 0.
Proof.
  intros N D; pose proof (lead_mul N (lead_inv D R1_neq_R0)) as Q.
  eapply lead_is; [apply (lead_same Q), near_all; intro | field ..].
  now rewrite Rmult_1_r, Rminus_0_r.
Qed.

Theorem limits r c :
  (0 < c -> tends (B r c) (Above 0) Infinity) /\
  (c = 0 -> tends (B r c) (Above 0) (Around r)) /\
  (0 < r -> tends (B r c) Infinity (Around 1)) /\
  (r = 0 -> tends (B r c) Infinity (Around (1 - exp (- c)))).
Proof.
  repeat split.
  - intro C; assert (N : leading (fun h => 1 - exp (- h * r - c)) (1 - exp (- 0 * r - c)) 0 0 0).
    { eapply (@lead_value (fun h => 1 - exp (- h * r - c))); derive_parts. }
    apply (lead_infinite (lead_B N (first_order 1))); [| apply by_power; linear].
    enough (has Neg (exp (- 0 * r - c) - 1)) by linear; apply has_exp_gap; linear.
  - intros ->; apply lead_settles, (lead_is _ _ _ _ (lead_B (first_order r) (first_order 1))); ring.
  - intros Risk e E; apply near_infinity; revert e E.
    apply lead_settles, (lead_is _ _ _ _ (lead_B (vanishes r c Risk) (vanishes 1 0 Rlt_0_1))); ring.
  - intros -> e E; apply near_infinity; revert e E.
    assert (N : leading (fun h => 1 - exp (- (1 / h) * 0 - c)) (1 - exp (- c)) 0 0 0).
    { apply (lead_same (lead_const _)), near_all; intro; do 2 f_equal; ring. }
    apply lead_settles, (lead_is _ _ _ _ (lead_B N (vanishes 1 0 Rlt_0_1))); ring.
Qed.
