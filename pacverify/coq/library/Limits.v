(** Limits, by leading terms.

    Every limit becomes one in which [h] falls to 0. There a function is compared with the scale
    exp(a/h) (1/h)^b (ln (1/h))^k. The exponents [a], [b], [k] are its order of growth. *)

From Pacverify.library Require Export Calculus.

Notation falling := (Above 0).

(** * The change of variable *)

Lemma near_above {a} {P : R -> Prop} : near falling (fun h => P (a + h)) -> near (Above a) P.
Proof.
  intros (d & D & H); exists d; split; auto; intros x X; replace x with (a + (x - a)) by ring; apply H;
    simpl in *; lra.
Qed.

Lemma near_below {a} {P : R -> Prop} : near falling (fun h => P (a - h)) -> near (Below a) P.
Proof.
  intros (d & D & H); exists d; split; auto; intros x X; replace x with (a - (a - x)) by ring; apply H;
    simpl in *; lra.
Qed.

Lemma near_infinity {P : R -> Prop} : near falling (fun h => P (1 / h)) -> near Infinity P.
Proof.
  intros (d & D & H); exists d; split; auto; simpl in *; intros x X.
  pose proof (Rinv_0_lt_compat d D); replace x with (1 / / x) by (field; lra).
  apply H; split; [apply Rinv_0_lt_compat; lra |].
  rewrite Rplus_0_l, <- (Rinv_inv d); apply Rinv_lt_contravar; nra.
Qed.

Lemma near_minus_infinity {P : R -> Prop} : near falling (fun h => P (- (1 / h))) -> near MinusInfinity P.
Proof.
  intro N; destruct (@near_infinity (fun x => P (- x)) N) as (d & D & H).
  exists d; split; auto; simpl in *; intros x X; rewrite <- (Ropp_involutive x); apply H; lra.
Qed.

Lemma near_positive : near falling (has Pos).
Proof. exists 1; simpl; split; intros; linear. Qed.

(** * Finite limits *)

Notation settles f l := (tends f falling (Around l)).

Lemma settles_const c : settles (fun _ => c) c.
Proof. intros e E; apply near_all; simpl; intros; lra. Qed.

Lemma settles_under {f g l d} : settles f l -> derivative g l d -> settles (fun h => g (f h)) (g l).
Proof. intros F G; exact (tends_through F (continuous G)). Qed.

Lemma settles_add {f g a b} : settles f a -> settles g b -> settles (fun h => f h + g h) (a + b).
Proof.
  intros F G e E; assert (H : 0 < e / 2) by lra.
  apply (near_imp (near_and (F _ H) (G _ H))); simpl; intros; lra.
Qed.

Lemma settles_mul {f g a b} : settles f a -> settles g b -> settles (fun h => f h * g h) (a * b).
Proof.
  intros F G; assert (square : forall u l c, settles u l -> settles (fun h => c * u h ^ 2) (c * l ^ 2)).
  { intros u l c U; eapply (@settles_under u (fun t => c * t ^ 2)); [exact U | derive_parts]. }
  pose proof (settles_add (square _ _ (1 / 2) (settles_add F G))
    (settles_add (square _ _ (- 1 / 2) F) (square _ _ (- 1 / 2) G))) as H.
  eapply tends_to; [apply (tends_same H), near_all; intro |]; field.
Qed.

(** * The scales *)

Lemma near_small d : 0 < d -> near falling (fun h => 0 < h < d).
Proof. exists d; simpl; split; intros; lra. Qed.

Lemma log_grows m : near falling (fun h => m < - ln h).
Proof.
  apply (near_imp (near_small _ (exp_pos (- m)))); intros h [P H].
  apply ln_increasing in H; [rewrite ln_exp in H; lra | exact P].
Qed.

(** Any multiple of the logarithm is soon overtaken. *)
Lemma log_is_slow b m : exists start, forall x, start < x -> b * ln x + m < x.
Proof.
  set (c := b * b + 1); assert (C : 0 < c /\ b < c) by (unfold c; nra).
  exists (Rmax 1 (2 * (c * ln (2 * c) + m))); intros x X; apply Rmax_Rlt in X as [X1 X2].
  assert (L : has Pos (ln x)) by (apply has_ln; linear).
  pose proof (exp_ineq1_le (ln x - ln (2 * c))) as T.
  rewrite (exp_of_difference (exp_ln x ltac:(lra)) (exp_ln (2 * c) ltac:(lra))) in T.
  apply (Rmult_le_compat_l c) in T; [| lra]; replace (c * (x / (2 * c))) with (x / 2) in T by (field; lra).
  nonlinear.
Qed.

Lemma overtakes {u : R -> R} {a} b m : (forall m, near falling (fun h => m < u h)) -> 0 < a ->
  near falling (fun h => b * ln (u h) + m < a * u h).
Proof.
  intros U A; destruct (log_is_slow (b / a) (m / a)) as (start & S).
  apply (near_imp (U start)); intros h H; apply S, (Rmult_lt_compat_l a) in H; [| exact A].
  replace (a * (b / a * ln (u h) + m / a)) with (b * ln (u h) + m) in H by (field; lra); exact H.
Qed.

Lemma inverse_grows m : near falling (fun h => m < / h).
Proof.
  apply (near_imp (near_and near_positive (log_grows m))); intros h [P H].
  pose proof (exp_ineq1_le (- ln h)) as T; rewrite exp_Ropp, exp_ln in T; linear.
Qed.

Definition growth (a b k h : R) : R := a * / h + b * - ln h + k * ln (- ln h).

(** The orders are compared as words are. *)
Inductive large (a b k : R) : Prop :=
  | by_exponent : has Pos a -> large a b k
  | by_power : has Zero a -> has Pos b -> large a b k
  | by_logarithm : has Zero a -> has Zero b -> has Pos k -> large a b k.

Lemma large_grows {a b k} m : large a b k -> near falling (fun h => m < growth a b k h).
Proof.
  unfold growth; intros [A | -> B | -> -> K].
  - pose proof (overtakes (1 - b) m inverse_grows A) as H1.
    pose proof (overtakes (- k) 0 log_grows Rlt_0_1) as H2.
    apply (near_imp (near_and near_positive (near_and H1 H2))); intros h (P & H & ?).
    rewrite ln_Rinv in H; linear.
  - apply (near_imp (overtakes (- k) m log_grows B)); intros; lra.
  - apply (near_imp (log_grows (exp (m / k)))); intros h H.
    apply ln_increasing in H; [| apply exp_pos]; rewrite ln_exp in H.
    replace m with (k * (m / k)) at 1 by (field; linear); nonlinear.
Qed.

(** * Leading terms *)

(** [f] is [c] times the scale, and something smaller. [c] may be 0. *)
Definition leading (f : R -> R) (c a b k : R) : Prop := settles (fun h => f h * exp (- growth a b k h)) c.

Lemma lead_is {f c a b k} c' a' b' k' : leading f c a b k ->
  c = c' -> a = a' -> b = b' -> k = k' -> leading f c' a' b' k'.
Proof. now intros H <- <- <- <-. Qed.

Lemma lead_same {f g c a b k} : leading g c a b k -> near falling (fun h => f h = g h) -> leading f c a b k.
Proof. intros G N; apply (tends_same G), (near_imp N); now intros h ->. Qed.

Lemma no_growth h : exp (- growth 0 0 0 h) = 1.
Proof. rewrite <- exp_0; f_equal; unfold growth; ring. Qed.

Lemma lead_settles {f c} : leading f c 0 0 0 -> settles f c.
Proof. intro F; apply (tends_same F), near_all; intro; rewrite no_growth; ring. Qed.

Lemma settles_lead {f c} : settles f c -> leading f c 0 0 0.
Proof. intro F; apply (tends_same F), near_all; intro; rewrite no_growth; ring. Qed.

Lemma lead_const c : leading (fun _ => c) c 0 0 0.
Proof. apply settles_lead, settles_const. Qed.

Lemma lead_scale {f} c a b k : near falling (fun h => f h = c * exp (growth a b k h)) -> leading f c a b k.
Proof.
  intro N; apply (tends_same (settles_const c)), (near_imp N); intros h ->.
  rewrite exp_Ropp; field; apply Rgt_not_eq, exp_pos.
Qed.

Lemma lead_var : leading (fun h => h) 1 0 (- 1) 0.
Proof.
  apply lead_scale, (near_imp near_positive); intros h H.
  rewrite Rmult_1_l; symmetry; apply (exp_is (exp_of_ln H)); unfold growth; ring.
Qed.

Lemma lead_log : leading (fun h => ln h) (- 1) 0 0 1.
Proof.
  apply lead_scale, (near_imp (log_grows 0)); intros h H.
  rewrite (@exp_is (growth 0 0 1 h) _ _ (exp_ln _ H)); unfold growth; ring.
Qed.

Lemma lead_exp_scale {f} a b :
  near falling (fun h => f h = a / h - b * ln h) -> leading (fun h => exp (f h)) 1 a b 0.
Proof.
  intro N; apply lead_scale, (near_imp N); intros h ->; rewrite Rmult_1_l; f_equal; unfold growth; lra.
Qed.

Lemma lead_mul {f g c a b k c' a' b' k'} : leading f c a b k -> leading g c' a' b' k' ->
  leading (fun h => f h * g h) (c * c') (a + a') (b + b') (k + k').
Proof.
  intros F G; apply (tends_same (settles_mul F G)), near_all; intro h.
  replace (- growth (a + a') (b + b') (k + k') h) with (- growth a b k h + - growth a' b' k' h)
    by (unfold growth; ring).
  rewrite exp_plus; ring.
Qed.

(** What is of a lower order counts for nothing at a higher one. *)
Lemma lead_raise {f c a b k} a' b' k' :
  leading f c a b k -> large (a' - a) (b' - b) (k' - k) -> leading f 0 a' b' k'.
Proof.
  intros F L; assert (Z : settles (fun h => exp (- growth (a' - a) (b' - b) (k' - k) h)) 0).
  { intros e E; apply (near_imp (large_grows (- ln e) L)); intros h H; simpl.
    pose proof (exp_pos (- growth (a' - a) (b' - b) (k' - k) h)).
    pose proof (exp_increasing (- growth (a' - a) (b' - b) (k' - k) h) (ln e)) as T; rewrite exp_ln in T;
      lra. }
  eapply tends_to; [apply (tends_same (settles_mul F Z)), near_all; intro h | ring].
  rewrite Rmult_assoc, <- exp_plus; do 2 f_equal; unfold growth; ring.
Qed.

Section Operations.
  Context {f g : R -> R} {c d a b k : R} (F : leading f c a b k) (G : leading g d a b k).

  Lemma lead_add : leading (fun h => f h + g h) (c + d) a b k.
  Proof. apply (tends_same (settles_add F G)), near_all; intro; ring. Qed.

  Lemma lead_opp : leading (fun h => - f h) (- c) a b k.
  Proof.
    eapply tends_to; [apply (tends_same (settles_mul (settles_const (- 1)) F)), near_all; intro |]; ring.
  Qed.

  Lemma lead_inv : has Nonzero c -> leading (fun h => / f h) (1 / c) (- a) (- b) (- k).
  Proof.
    intro C; assert (D : exists d, derivative (fun t => 1 / t) c d) by (eexists; derive_parts).
    destruct D as [? D]; apply (tends_same (settles_under F D)), near_all; intro h.
    unfold Rdiv; rewrite Rmult_1_l, Rinv_mult, <- exp_Ropp; do 2 f_equal; unfold growth; ring.
  Qed.

  Lemma lead_sign {s} : has s c -> level s = false -> near falling (fun h => has s (f h)).
  Proof.
    intros C S; apply (near_imp (tends_sign F C S)); intro h.
    generalize (exp_pos (- growth a b k h)); generalize (exp (- growth a b k h)); destruct s; by_signs.
  Qed.

  Lemma lead_infinite : has Pos c -> large a b k -> tends f falling Infinity.
  Proof.
    intros C L e E; assert (H : 0 < c / 2) by linear.
    apply (near_imp (near_and (F _ H) (large_grows (/ e / (c / 2)) L))); simpl; intros h [[N _] M].
    pose proof (exp_ineq1_le (growth a b k h)); pose proof (exp_pos (growth a b k h)).
    rewrite exp_Ropp in N; set (m := exp _) in *.
    replace (f h) with (f h * / m * m) by (field; lra).
    replace (/ e) with (c / 2 * (/ e / (c / 2))) by (field; lra); nra.
  Qed.
End Operations.

Lemma lead_minus_infinite {f c a b k} :
  leading f c a b k -> has Neg c -> large a b k -> tends f falling MinusInfinity.
Proof.
  intros F C L e E; apply (near_imp (lead_infinite (lead_opp F) (has_opp C) L e E)); simpl; intros; lra.
Qed.

Lemma lead_exp {f c} : leading f c 0 0 0 -> leading (fun h => exp (f h)) (exp c) 0 0 0.
Proof. intro F; apply settles_lead, (settles_under (lead_settles F) (derivable_pt_lim_exp c)). Qed.

Lemma lead_ln {f c} : leading f c 0 0 0 -> has Pos c -> leading (fun h => ln (f h)) (ln c) 0 0 0.
Proof. intros F C; apply settles_lead, (settles_under (lead_settles F) (derivable_pt_lim_ln c C)). Qed.

(** L'Hôpital's rule, against a power of [h]. *)
Lemma lead_by_slope {f f' c b} :
  leading f 0 0 0 0 -> near falling (fun h => derivative f h (f' h)) -> leading f' c 0 b 0 ->
  has Pos (1 - b) -> leading f (c / (1 - b)) 0 (b - 1) 0.
Proof.
  intros F D S B; change (1 - b > 0) in B; set (m h := exp ((1 - b) * ln h)).
  assert (M : settles m 0).
  { apply lead_settles, (@lead_raise _ 1 0 (b - 1) 0); [| apply by_power; linear].
    apply lead_exp_scale, near_all; intro; lra. }
  assert (compare : forall s d, s = Pos \/ s = Neg -> has s (c - d) ->
    near falling (fun h => has s (f h + - d / (1 - b) * m h))).
  { intros s d K C; assert (L : level s = false) by now destruct K as [-> | ->].
    destruct (near_and D (tends_sign (settles_add S (settles_const (- d))) C L)) as (r & R & H).
    exists r; split; [exact R |]; intros h X.
    apply (has_weaker (s := sum_sign (sum_sign s (weak s)) Zero)); [| now destruct K as [-> | ->]].
    apply (@from_start (Some 0) (Some r) (fun h => f h + - d / (1 - b) * m h)
      (fun h => (f' h * exp (- growth 0 b 0 h) + - d) * exp (growth 0 b 0 h)) s Zero (0 + - d / (1 - b) * 0)).
    - intros t [T1 T2]; destruct (H t) as [Dt St]; [simpl; linear |]; split.
      + unfold m; derive; [linear |]; rewrite exp_Ropp.
        rewrite (@exp_is ((1 - b) * ln t) _ _ (exp_of_sum (eq_refl (exp (growth 0 b 0 t))) (exp_ln t ltac:(linear))))
          by (unfold growth; ring).
        pose proof (exp_pos (growth 0 b 0 t)); field; repeat split; linear.
      + apply (has_weaker _ (has_mul St (has_exp _))); now destruct s.
    - exact (settles_add (lead_settles F) (settles_mul (settles_const _) M)).
    - linear.
    - split; simpl in X; linear. }
  intros e E; assert (0 < e * (1 - b)) by nra.
  apply (near_imp (near_and (compare Pos (c - e * (1 - b)) ltac:(auto) ltac:(linear))
    (compare Neg (c + e * (1 - b)) ltac:(auto) ltac:(linear)))); intros h [L U]; simpl.
  replace (growth 0 (b - 1) 0 h) with ((1 - b) * ln h) by (unfold growth; ring).
  rewrite exp_Ropp; fold (m h); assert (P : has Pos (m h)) by apply exp_pos.
  pose proof (has_div L P) as L'; pose proof (has_div U P) as U'.
  replace (_ / m h) with (f h * / m h - (c / (1 - b) - e)) in L' by (field; split; linear).
  replace (_ / m h) with (f h * / m h - (c / (1 - b) + e)) in U' by (field; split; linear).
  clear - L' U'; cbn in *; lra.
Qed.
