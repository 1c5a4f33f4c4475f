(** Laws on a finite set, which is given as a list; and the Gibbs variational identity. *)

From Coq Require Export List.
From Pacverify.library Require Export Divergence.

Fixpoint sum {A} (l : list A) (f : A -> R) : R :=
  match l with nil => 0 | a :: rest => f a + sum rest f end.

Definition law {A} (l : list A) (w : A -> R) : Prop := (forall a, 0 <= w a) /\ sum l w = 1.
Definition mean {A} (l : list A) (w f : A -> R) : R := sum l (fun a => w a * f a).

(** [KL] is the divergence wherever it is finite, which is where [q] is [dominated] by [p]. *)
Definition dominated {A} (q p : A -> R) : Prop := forall a, 0 < p a \/ q a = 0.
Definition KL {A} (l : list A) (q p : A -> R) : R := mean l q (fun a => ln (q a / p a)).

Section Sums.
  Context {A : Type} (l : list A).

  Lemma sum_le f g : (forall a, In a l -> f a <= g a) -> sum l f <= sum l g.
  Proof. induction l; simpl; intros; [lra | apply Rplus_le_compat; auto]. Qed.

  Lemma sum_same f g : (forall a, f a = g a) -> sum l f = sum l g.
  Proof. intro H; induction l; simpl; congruence. Qed.

  Lemma sum_linear x f y g : sum l (fun a => x * f a + y * g a) = x * sum l f + y * sum l g.
  Proof. induction l; simpl; [| rewrite IHl0]; ring. Qed.

  Lemma sum_scale x f : sum l (fun a => x * f a) = x * sum l f.
  Proof. induction l; simpl; [| rewrite IHl0]; ring. Qed.

  Lemma sum_const x : sum l (fun _ => x) = INR (length l) * x.
  Proof. induction l; cbn [sum length]; [simpl | rewrite S_INR, IHl0]; ring. Qed.

  Lemma sum_parts f : (forall a, 0 <= f a) -> 0 <= sum l f /\ forall a, In a l -> f a <= sum l f.
  Proof.
    intro F; induction l as [| b rest [P H]]; simpl; [now split; [lra |] |].
    specialize (F b); split; [lra |]; intros a [<- | I]; [| specialize (H a I)]; lra.
  Qed.
End Sums.

Section Means.
  Context {A : Type} {l : list A} {w : A -> R} (W : law l w).

  Lemma mean_le f g : (forall a, In a l -> 0 < w a -> f a <= g a) -> mean l w f <= mean l w g.
  Proof. intro H; apply sum_le; intros a I; destruct (proj1 W a) as [P | <-]; [specialize (H a I P);
    nra | lra]. Qed.

  Lemma mean_same f g : (forall a, f a = g a) -> mean l w f = mean l w g.
  Proof. intro H; apply sum_same; intro; now rewrite H. Qed.

  Lemma mean_linear x f y g : mean l w (fun a => x * f a + y * g a) = x * mean l w f + y * mean l w g.
  Proof. unfold mean; rewrite <- sum_linear; apply sum_same; intro; ring. Qed.

  Lemma mean_affine x f y : mean l w (fun a => x * f a + y) = x * mean l w f + y.
  Proof.
    transitivity (x * mean l w f + y * sum l w); [| rewrite (proj2 W); ring].
    unfold mean; rewrite <- sum_linear; apply sum_same; intro; ring.
  Qed.

  Lemma mean_const y : mean l w (fun _ => y) = y.
  Proof. rewrite (mean_same _ (fun a => 0 * w a + y)), mean_affine; intros; ring. Qed.

  Lemma mean_between {f x y} : (forall a, x <= f a <= y) -> x <= mean l w f <= y.
  Proof. intro F; rewrite <- (mean_const x), <- (mean_const y); split; apply mean_le; intros; apply F. Qed.

  Lemma mean_zero {f a} : (forall a, 0 <= f a) -> mean l w f <= 0 -> In a l -> 0 < w a -> f a = 0.
  Proof.
    intros F Z I P; destruct (sum_parts l (fun a => w a * f a)) as [_ H].
    - intro; apply Rmult_le_pos; [apply W | apply F].
    - specialize (H a I); specialize (F a); unfold mean in Z; nra.
  Qed.

  Lemma mean_pos f : (forall a, 0 < f a) -> 0 < mean l w f.
  Proof.
    intro F; apply Rnot_le_lt; intro Z.
    enough (H : mean l w (fun _ => 1) <= mean l w (fun _ => 0)) by (rewrite !mean_const in H; lra).
    apply mean_le; intros a I P; pose proof (mean_zero (fun a => Rlt_le _ _ (F a)) Z I P);
      specialize (F a); lra.
  Qed.

  Lemma jensen f : (forall a, 0 < f a) -> mean l w (fun a => ln (f a)) <= ln (mean l w f).
  Proof.
    intro F; pose proof (mean_pos f F) as M; set (m := mean l w f) in *.
    apply Rle_trans with (mean l w (fun a => / m * f a + (ln m - 1))).
    - apply mean_le; intros a _ _; pose proof (exp_ineq1_le (ln (f a) - ln m)) as T.
      rewrite (exp_of_difference (exp_ln _ (F a)) (exp_ln _ M)) in T; lra.
    - rewrite mean_affine; fold m; right; field; lra.
  Qed.
End Means.

Section Divergences.
  Context {A : Type} {l : list A} {q p : A -> R} (Q : law l q) (P : law l p) (D : dominated q p).

  Lemma KL_by_parts : KL l q p = sum l (fun a => q a * ln (q a / p a) + p a - q a).
  Proof.
    rewrite (sum_same l _ (fun a => 1 * (q a * ln (q a / p a)) + 1 * (1 * p a + - 1 * q a))) by (intro; ring).
    rewrite !sum_linear, (proj2 Q), (proj2 P); unfold KL, mean; ring.
  Qed.

  Lemma KL_positive : 0 <= KL l q p /\ (KL l q p = 0 -> forall a, In a l -> q a = p a).
  Proof.
    rewrite KL_by_parts; edestruct (sum_parts l (fun a => q a * ln (q a / p a) + p a - q a)) as [N H].
    { intro a; generalize (young (q a) (p a) 0 (proj1 Q a) (proj1 P a) (D a)); rewrite exp_0; lra. }
    split; [exact N |]; intros Z a I; specialize (H a I).
    generalize (young_strict (q a) (p a) 0 (proj1 Q a) (proj1 P a) (D a)); rewrite exp_0; lra.
  Qed.
End Divergences.

(** * The Gibbs posterior *)

Definition partition {A} (l : list A) (p f : A -> R) (t : R) : R := mean l p (fun a => exp (- t * f a)).
Definition gibbs {A} (l : list A) (p f : A -> R) (t : R) (a : A) : R :=
  p a * exp (- t * f a) / partition l p f t.

Section Gibbs.
  Context {A : Type} {l : list A} {p : A -> R} (P : law l p) (f : A -> R) (t : R).

  Lemma partition_pos : 0 < partition l p f t.
  Proof. apply (mean_pos P); intro; apply exp_pos. Qed.

  Lemma gibbs_sign {s} a : has s (p a) -> has s (gibbs l p f t a).
  Proof.
    intro S; apply (has_weaker _ (@has_div _ Pos _ _ (has_mul S (has_exp _)) partition_pos)); now destruct s.
  Qed.

  Lemma gibbs_law : law l (gibbs l p f t).
  Proof.
    pose proof partition_pos; split; [intro a; apply Rge_le, (@gibbs_sign Nonneg), Rle_ge, P |].
    rewrite (sum_same l _ (fun a => / partition l p f t * (p a * exp (- t * f a)))), sum_scale.
    - now apply Rinv_l, Rgt_not_eq.
    - intro; unfold gibbs; lra.
  Qed.

  Lemma gibbs_dominates {q} : dominated q p -> dominated q (gibbs l p f t).
  Proof. intros D a; destruct (D a); [left; now apply (@gibbs_sign Pos) | now right]. Qed.

  Lemma free_energy {q} : law l q -> dominated q p ->
    t * mean l q f + KL l q p = KL l q (gibbs l p f t) - ln (partition l p f t).
  Proof.
    intros Q D; pose proof partition_pos.
    enough (mean l q (fun a => 1 * (t * f a + 1 * ln (q a / p a)) + ln (partition l p f t))
      = KL l q (gibbs l p f t)) as <- by (rewrite (mean_affine Q), mean_linear; unfold KL; ring).
    apply sum_same; intro a; destruct (proj1 Q a) as [G | <-]; [| ring]; f_equal.
    assert (Pa : 0 < p a) by (specialize (D a); lra); pose proof (exp_pos (- t * f a)).
    rewrite !ln_div by (assumption || now apply (@gibbs_sign Pos)).
    unfold gibbs; rewrite ln_div, ln_mult, ln_exp by nra; ring.
  Qed.
End Gibbs.

Lemma change_of_measure {A l} {q p : A -> R} f : law l q -> law l p -> dominated q p ->
  mean l q f <= KL l q p + ln (mean l p (fun a => exp (f a))).
Proof.
  intros Q P D; pose proof (free_energy P f (- 1) Q D) as E.
  destruct (KL_positive Q (gibbs_law P f (- 1)) (gibbs_dominates P f (- 1) D)) as [N _].
  unfold partition in E at 1; rewrite (mean_same (fun a => exp _) (fun a => exp (f a))) in E; [lra |].
  intro; f_equal; ring.
Qed.

Theorem gibbs_identity A (l : list A) p f t q : 0 < t -> law l p -> law l q -> dominated q p ->
  0 < partition l p f t /\ law l (gibbs l p f t) /\ dominated q (gibbs l p f t) /\
  mean l q f + KL l q p / t = (KL l q (gibbs l p f t) - ln (partition l p f t)) / t.
Proof.
  intros T P Q D; split; [now apply partition_pos |]; split; [now apply gibbs_law |].
  split; [now apply gibbs_dominates |]; rewrite <- (free_energy P f t Q D); field; lra.
Qed.

Theorem gibbs_minimum A (l : list A) p f t q : 0 < t -> law l p -> law l q -> dominated q p ->
  - ln (partition l p f t) / t <= mean l q f + KL l q p / t /\
  (mean l q f + KL l q p / t = - ln (partition l p f t) / t <-> forall a, In a l -> q a = gibbs l p f t a).
Proof.
  intros T P Q D; destruct (gibbs_identity A l p f t q T P Q D) as (_ & G & D' & ->).
  destruct (KL_positive Q G D') as [N Z]; pose proof (Rinv_0_lt_compat t T).
  split; [nra |]; split; [intro; apply Z; nra |]; intro same.
  enough (KL l q (gibbs l p f t) <= mean l q (fun _ => 0)) as K by (rewrite (mean_const Q) in K; nra).
  apply (mean_le Q); intros a I Qa; rewrite <- (same a I), <- ln_1; right; f_equal; field; lra.
Qed.

Theorem gibbs_limit A (l : list A) p f a : law l p ->
  tends (fun t => gibbs l p f t a) (Above 0) (Around (p a)).
Proof.
  intro P; assert (D : exists d, derivative (partition l p f) 0 d).
  { clear P; unfold partition, mean; induction l as [| b rest [d D]]; simpl; eexists; [apply d_const |].
    eapply (@d_add (fun t => p b * exp (- t * f b))); [derive_parts | exact D]. }
  assert (Z : partition l p f 0 = 1).
  { rewrite <- (mean_const P 1); apply mean_same; intro; rewrite <- exp_0; f_equal; ring. }
  destruct D as [d D]; eapply from_above, tends_to; [eapply continuous |].
  - eapply (@d_div (fun t => p a * exp (- t * f a))); [derive_parts | exact D | linear].
  - unfold gibbs; rewrite Z, Ropp_0, Rmult_0_l, exp_0; field.
Qed.
